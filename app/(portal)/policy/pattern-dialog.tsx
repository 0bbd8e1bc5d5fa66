'use client';

import { useState, type ChangeEvent, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { SEVERITY_LOOKS } from '@/components/status/severity-badge';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { customPatternSchema, type CustomPattern } from '@/lib/audit/model/custom-pattern';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { PatternTrial } from './pattern-trial';

interface PatternDialogProps {
  existing: CustomPattern | null;
  takenIds: string[];
  onSave: (pattern: CustomPattern) => void;
  onClose: () => void;
}

type Typed = Exclude<keyof CustomPattern, 'caseSensitive'>;

const BLANK: CustomPattern = {
  id: '',
  title: '',
  expression: '',
  caseSensitive: false,
  severity: 'medium',
  why: '',
  example: '',
  remedy: '',
};

function idFrom(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join('-').slice(0, 48);
}

export function PatternDialog({ existing, takenIds, onSave, onClose }: PatternDialogProps): ReactNode {
  const [edits, setEdits] = useState<Partial<CustomPattern>>({});
  const [errors, setErrors] = useState<Partial<Record<Typed, string>>>({});
  const draft = { ...(existing ?? { ...BLANK, id: idFrom(edits.title ?? '') }), ...edits };
  const { expression, caseSensitive } = draft;
  const control = (name: Typed) => ({
    value: draft[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) => {
      setEdits({ ...edits, [name]: target.value });
      setErrors({ ...errors, [name]: undefined });
    },
  });

  async function submit(): Promise<boolean> {
    const { data, error } = customPatternSchema.safeParse(draft);
    const problems = Object.fromEntries(error?.issues.map(({ path, message }) => [path[0], message]) ?? []);
    if (!existing && takenIds.includes(draft.id)) problems.id = 'Another pattern rule has this id.';
    setErrors(problems);
    if (!data || problems.id) return false;
    await api('POST /pattern-trials', { body: { expression, caseSensitive, text: '' } });
    onSave(data);
    return true;
  }

  return (
    <FormDialog
      wide
      open
      onOpenChange={onClose}
      title={existing ? 'Edit pattern rule' : 'Add a pattern rule'}
      description="It takes effect when you publish the policy."
      submitLabel={existing ? 'Update draft' : 'Add to draft'}
      dirty={Object.keys(edits).length > 0}
      onSubmit={submit}
    >
      <div className="grid gap-4 sm:grid-cols-[2fr_1.5fr_1fr]">
        <Field label="Title" error={errors.title}>
          <Input required maxLength={120} {...control('title')} />
        </Field>
        <Field label="Id" error={errors.id} hint="Permanent.">
          <Input required maxLength={48} readOnly={existing !== null} className="font-mono" {...control('id')} />
        </Field>
        <Field label="Severity">
          <Select {...control('severity')}>
            {SEVERITIES.map((severity) => (
              <option key={severity} value={severity}>
                {SEVERITY_LOOKS[severity].label}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Field
        label="Pattern"
        error={errors.expression}
        hint="A regular expression in RE2 syntax, with no slashes around it, such as paste\.example\.test. Lookaround and backreferences are not available."
      >
        <Input required spellCheck={false} autoComplete="off" className="font-mono" {...control('expression')} />
      </Field>
      <Checkbox
        label="Match case"
        checked={caseSensitive}
        onCheckedChange={(checked) => setEdits({ ...edits, caseSensitive: checked })}
      />
      <PatternTrial expression={expression} caseSensitive={caseSensitive} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Why it matters" error={errors.why}>
          <Textarea required rows={2} {...control('why')} />
        </Field>
        <Field label="Remedy" error={errors.remedy}>
          <Textarea required rows={2} {...control('remedy')} />
        </Field>
      </div>
      <Field optional label="Example" error={errors.example} hint="Shown on the rule’s page.">
        <Input {...control('example')} />
      </Field>
    </FormDialog>
  );
}
