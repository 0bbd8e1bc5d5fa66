'use client';

import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import type { Role } from '@/lib/access/permissions';
import { IssuedLink } from './issued-link';
import { RoleField } from './role-field';

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const invite = useAction('POST /invitations');
  const [role, setRole] = useState<Role>('owner');
  if (invite.data) return <IssuedLink invitation={invite.data} onClose={onClose} />;
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Invite a person"
      description="You get a one-time link to pass on to them."
      submitLabel="Create invitation"
      onSubmit={(form) => invite.mutateAsync({ body: { email: textOf(form, 'email'), role } }).then(() => false)}
    >
      <Field label="Email">
        <Input name="email" type="email" autoComplete="off" required />
      </Field>
      <RoleField value={role} onChange={setRole} />
    </FormDialog>
  );
}
