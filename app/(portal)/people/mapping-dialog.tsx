'use client';

import { useState, type ReactNode } from 'react';
import { linesOf, textOf } from '@/components/forms/form-text';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';
import { MAX_GROUP_LENGTH, type GroupMapping } from '@/lib/access/sso/schemas';
import { RoleField } from './role-field';

interface MappingDialogProps {
  mapping?: GroupMapping;
  onSave: (mapping: GroupMapping) => Promise<unknown>;
  onClose: () => void;
}

export function MappingDialog({ mapping, onSave, onClose }: MappingDialogProps): ReactNode {
  const [role, setRole] = useState(mapping?.role ?? 'viewer');
  const submit = (form: FormData): Promise<unknown> =>
    onSave({
      group: textOf(form, 'group'),
      role,
      audiences: linesOf(textOf(form, 'audiences')),
      tenant: textOf(form, 'tenant').trim() || null,
    });
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={mapping ? 'Edit mapping' : 'Map a group'}
      description="It applies at once, by the groups that people had at their last sign-in."
      submitLabel="Save"
      onSubmit={submit}
    >
      <Field label="Group at the provider" hint="Exactly as the provider sends it, with its capitals.">
        <Input name="group" required maxLength={MAX_GROUP_LENGTH} autoComplete="off" defaultValue={mapping?.group} />
      </Field>
      <RoleField value={role} onChange={setRole} />
      <Field
        label="Audience groups"
        optional
        hint="One on each line. An approval’s audience can name these, and the group itself."
      >
        <Textarea name="audiences" rows={2} spellCheck={false} defaultValue={mapping?.audiences.join('\n')} />
      </Field>
      <Field label="Tenant" optional hint="Of a person’s groups, the first in the list that has a tenant sets it.">
        <Input name="tenant" maxLength={200} autoComplete="off" defaultValue={mapping?.tenant ?? ''} />
      </Field>
    </FormDialog>
  );
}
