import type { BodyOf } from '@/components/api/client';
import { linesOf, textOf } from '@/components/forms/form-text';
import { runsLocally } from '@/lib/inventory/kinds';
import type { RevisionView } from '@/lib/inventory/schemas';

export const REVISION_FIELDS = {
  args: { label: 'Arguments', hint: 'One a line. {work} stands for a disposable folder in the sandbox.' },
  envNames: { label: 'Variables', hint: 'Names only, one a line. Values go under Credentials.' },
  headerNames: { label: 'Headers', hint: 'Names only, one a line. Values go under Credentials.' },
  scopes: { label: 'Scopes', hint: 'One a line.' },
  destinations: { label: 'Network destinations', hint: 'The hosts that it may reach, one a line.' },
  programs: { label: 'Programs', hint: 'The programs that it may start, by name, one a line.' },
  networkRules: { label: 'Network rules', hint: 'What keeps it to those hosts.' },
  identityProvider: { label: 'Identity provider', hint: 'Who signs its users in.' },
  auditLogging: { label: 'Audit logging', hint: 'What is logged, and where.' },
};
export type RevisionField = keyof typeof REVISION_FIELDS;

type Editable = Pick<RevisionView, 'kind' | 'settings' | 'programs'>;

/** The fields that apply to this revision, each as text. */
export function revisionTexts({ kind, settings, programs }: Editable): [RevisionField, string][] {
  const { source } = settings;
  const values = { ...settings, programs, args: 'args' in source ? source.args : [] };
  const unused: RevisionField[] = 'args' in source ? ['headerNames'] : ['args', 'envNames'];
  if (source.type === 'catalogue') unused.push('headerNames');
  if (!runsLocally(kind)) unused.push('programs');
  return (Object.keys(REVISION_FIELDS) as RevisionField[])
    .map((field): [RevisionField, string] => [field, [values[field]].flat().join('\n')])
    .filter(([field, text]) => text !== '' || !unused.includes(field));
}

/** Only what was changed, so that an edit made meanwhile to another field stays. */
export function revisionEdit(revision: Editable, form: FormData): BodyOf<'PATCH /servers/{id}/revisions/{revision}'> {
  const { settings } = revision;
  const input = textOf(form, 'input').trim();
  const edit: ReturnType<typeof revisionEdit> = input ? { input } : {};
  for (const [field, before] of revisionTexts(revision)) {
    const text = textOf(form, field).replaceAll('\r\n', '\n');
    if (!form.has(field) || text === before) continue;
    if (field === 'args') {
      if ('args' in settings.source) edit.source = { ...settings.source, args: linesOf(text) };
    } else {
      Object.assign(edit, { [field]: field === 'programs' || Array.isArray(settings[field]) ? linesOf(text) : text });
    }
  }
  return edit;
}
