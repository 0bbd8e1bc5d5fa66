'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useActionState, useEffect, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { signInFromForm } from './sign-in-action';

export function SignInForm({ next, secondary }: { next: string; secondary: boolean }): ReactNode {
  const [{ email, refusal }, action, pending] = useActionState(signInFromForm, { email: '', refusal: null });
  const client = useQueryClient();
  // The next person to sign in must not be shown what the last one read.
  useEffect(() => client.clear(), [client]);
  return (
    <form action={action} className="space-y-4">
      <input type="hidden" name="next" value={next} />
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" defaultValue={email} required autoFocus={!secondary} />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
      {refusal && !pending && <Callout tone="danger">{refusal}</Callout>}
      <Button
        type="submit"
        variant={secondary ? 'secondary' : 'primary'}
        size="lg"
        className="w-full"
        pending={pending}
      >
        Sign in
      </Button>
    </form>
  );
}
