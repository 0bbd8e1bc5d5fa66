'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { textOf } from '@/components/forms/form-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { ROLE_DESCRIPTIONS } from '@/lib/access/permissions';
import { MIN_PASSWORD_LENGTH } from '@/lib/access/schemas';

export function ProfileCard(): ReactNode {
  const me = useMe();
  const [open, setOpen] = useState(false);
  const change = useAction('PUT /me/password');

  async function submit(form: FormData): Promise<void> {
    const body = { currentPassword: textOf(form, 'currentPassword'), password: textOf(form, 'password') };
    await change.mutateAsync({ body });
    toast.success('Password changed. Your other sessions have ended.');
  }

  return (
    <Card title="Profile" actions={me.hasPassword && <Button onClick={() => setOpen(true)}>Change password</Button>}>
      <DescriptionList
        items={[
          { label: 'Name', value: me.name },
          { label: 'Email', value: me.email },
          ...(me.singleSignOn ? [{ label: 'Sign-in', value: 'Single sign-on. Your groups there set your role.' }] : []),
          {
            label: 'Role',
            value: (
              <>
                <span className="capitalize">{me.role}</span>.{' '}
                <span className="text-muted">{ROLE_DESCRIPTIONS[me.role]}</span>
              </>
            ),
          },
        ]}
      />
      <FormDialog
        open={open}
        onOpenChange={setOpen}
        title="Change password"
        description="This signs you out everywhere else. Your API tokens keep working."
        submitLabel="Set password"
        onSubmit={submit}
      >
        <Field label="Current password">
          <Input name="currentPassword" type="password" autoComplete="current-password" required />
        </Field>
        <Field label="New password" hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}>
          <Input name="password" type="password" autoComplete="new-password" minLength={MIN_PASSWORD_LENGTH} required />
        </Field>
      </FormDialog>
    </Card>
  );
}
