'use client';

import { useState, type ReactNode } from 'react';
import { textOf } from '@/components/forms/form-text';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { TOKEN_VARIABLE } from '@/lib/gateway/enforcement/client-configs';
import { LifetimeField } from './lifetime-field';
import { ShownOnce } from './shown-once';

interface NewTokenDialogProps {
  title: string;
  create: (body: { name: string; expiresInDays: number }) => Promise<{ token: string }>;
  onClose: () => void;
}

export function NewTokenDialog({ title, create, onClose }: NewTokenDialogProps): ReactNode {
  const [token, setToken] = useState<string | null>(null);
  async function submit(form: FormData): Promise<false> {
    setToken((await create({ name: textOf(form, 'name'), expiresInDays: Number(form.get('days')) })).token);
    return false;
  }

  if (token) {
    const description = `Keep it as you would a password. Client configs read it from ${TOKEN_VARIABLE}.`;
    return <ShownOnce title="The new gateway token" label="Token" secret={token} {...{ description, onClose }} />;
  }
  return (
    <FormDialog open onOpenChange={onClose} title={title} submitLabel="Create token" onSubmit={submit}>
      <Field label="Name" hint="What will use it, such as a client and a machine.">
        <Input name="name" maxLength={100} autoComplete="off" required />
      </Field>
      <LifetimeField />
    </FormDialog>
  );
}
