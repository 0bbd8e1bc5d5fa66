'use client';

import { useId, useState, type ReactNode } from 'react';
import { textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { useSnapshot } from '@/components/servers/use-snapshot';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Textarea } from '@/components/ui/textarea';
import type { AccessCase } from '@/lib/audit/model/access-setup';
import type { ConnectionView } from '@/lib/connections/schemas';
import { parseObject } from './parse-object';

const KINDS = [
  { value: 'tool', label: 'Call a tool' },
  { value: 'resource', label: 'Read a resource' },
] as const;

function ToolFields({ earlier }: { earlier: AccessCase | undefined }): ReactNode {
  const tools = useSnapshot(useServer().revision.snapshot?.id).data?.tools ?? [];
  const listId = useId();
  const given = earlier && Object.keys(earlier.arguments).length > 0 ? JSON.stringify(earlier.arguments, null, 2) : '';
  return (
    <>
      <Field label="Tool" hint="Every audit calls it, so choose one that changes nothing.">
        <Input name="tool" required list={listId} autoComplete="off" defaultValue={earlier?.tool} />
      </Field>
      <datalist id={listId}>
        {tools.map(({ name }, index) => (
          <option key={index} value={name} />
        ))}
      </datalist>
      <Field label="Arguments" optional hint='A JSON object, such as {"id": "order-1"}. Put no secret in it.'>
        <Textarea name="arguments" spellCheck={false} className="font-mono" defaultValue={given} />
      </Field>
    </>
  );
}

interface CaseDialogProps {
  earlier: AccessCase | undefined;
  identities: ConnectionView[];
  onSave: (saved: AccessCase) => Promise<void>;
  onClose: () => void;
}

export function CaseDialog({ earlier, identities, onSave, onClose }: CaseDialogProps): ReactNode {
  const [kind, setKind] = useState<'tool' | 'resource'>(earlier?.resource ? 'resource' : 'tool');
  function submit(form: FormData): Promise<void> {
    const optional = (name: string): string | undefined => textOf(form, name).trim() || undefined;
    const allowed = form.getAll('allowed').map(String);
    if (allowed.length === 0) throw new Error('Tick at least one identity that may. Its call is the control.');
    return onSave({
      [kind]: optional(kind),
      allowed,
      scope: optional('scope'),
      marker: optional('marker'),
      arguments: parseObject(optional('arguments') ?? '{}', 'The arguments must be one JSON object, in braces.'),
    });
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={earlier ? 'Edit a case' : 'Add a case'}
      description="One thing that some identities may do, and that the others must be refused."
      submitLabel="Save case"
      onSubmit={submit}
    >
      <SegmentedControl label="Kind of case" value={kind} onValueChange={setKind} options={KINDS} />
      {kind === 'tool' ? (
        <ToolFields earlier={earlier} />
      ) : (
        <Field label="Resource URI">
          <Input name="resource" required autoComplete="off" defaultValue={earlier?.resource} />
        </Field>
      )}
      <fieldset className="space-y-2">
        <legend className="text-[13px] font-medium">Who may</legend>
        {identities.map(({ name, role, tenant }) => (
          <Checkbox
            key={name}
            name="allowed"
            value={name}
            label={`${name} (${role} at ${tenant})`}
            defaultChecked={earlier?.allowed.includes(name)}
          />
        ))}
      </fieldset>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Scope that it needs" optional hint="To try a token without it.">
          <Input name="scope" autoComplete="off" defaultValue={earlier?.scope} />
        </Field>
        <Field label="Marker" optional hint="Text that only the real answer holds.">
          <Input name="marker" autoComplete="off" defaultValue={earlier?.marker} />
        </Field>
      </div>
    </FormDialog>
  );
}
