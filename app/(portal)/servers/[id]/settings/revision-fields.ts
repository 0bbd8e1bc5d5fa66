import type { BodyOf } from '@/components/api/client';
import { linesOf, textOf } from '@/components/servers/form-text';
import type { Settings } from '@/lib/audit/model/launch';

export const REVISION_FIELDS = {
  args: { label: 'Arguments', hint: 'One a line. {work} stands for a disposable folder in the sandbox.' },
  envNames: { label: 'Variables', hint: 'Names only, one a line. Values go under Credentials.' },
  headerNames: { label: 'Headers', hint: 'Names only, one a line. Values go under Credentials.' },
  scopes: { label: 'Scopes', hint: 'One a line.' },
  destinations: { label: 'Network destinations', hint: 'The hosts that it may reach, one a line.' },
  networkRules: { label: 'Network rules', hint: 'What keeps it to those hosts.' },
  identityProvider: { label: 'Identity provider', hint: 'Who signs its users in.' },
  auditLogging: { label: 'Audit logging', hint: 'What is logged, and where.' },
};
export type RevisionField = keyof typeof REVISION_FIELDS;

/** The fields that apply to these settings, each as text. */
export function revisionTexts(settings: Settings): [RevisionField, string][] {
  const { source } = settings;
  const values = { ...settings, args: 'args' in source ? source.args : [] };
  const unused: RevisionField[] = 'args' in source ? ['headerNames'] : ['args', 'envNames'];
  if (source.type === 'catalogue') unused.push('headerNames');
  return (Object.keys(REVISION_FIELDS) as RevisionField[])
    .map((field): [RevisionField, string] => [field, [values[field]].flat().join('\n')])
    .filter(([field, text]) => text !== '' || !unused.includes(field));
}

/** Only what was changed, so that an edit made meanwhile to another field stays. */
export function revisionEdit(settings: Settings, form: FormData): BodyOf<'PATCH /servers/{id}/revisions/{revision}'> {
  const input = textOf(form, 'input').trim();
  const edit: ReturnType<typeof revisionEdit> = input ? { input } : {};
  for (const [field, before] of revisionTexts(settings)) {
    const text = textOf(form, field).replaceAll('\r\n', '\n');
    if (!form.has(field) || text === before) continue;
    if (field === 'args') {
      if ('args' in settings.source) edit.source = { ...settings.source, args: linesOf(text) };
    } else {
      Object.assign(edit, { [field]: Array.isArray(settings[field]) ? linesOf(text) : text });
    }
  }
  return edit;
}
