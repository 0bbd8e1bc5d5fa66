'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useActionState, useEffect, type ReactNode } from 'react';
import { signInWithPassword } from '@/app/session-actions';
import { NO_ANSWER } from '@/components/api/client';
import { textOf } from '@/components/forms/form-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { signInFromForm } from './sign-in-action';

async function signIn(form: FormData, next: string): Promise<void> {
  const refusal = await signInWithPassword(textOf(form, 'email'), textOf(form, 'password')).catch(() => NO_ANSWER);
  if (refusal) throw new Error(refusal);
  window.location.replace(next);
}

export function SignInForm({ next, secondary }: { next: string; secondary: boolean }): ReactNode {
  // Only a form that is sent before the scripts have loaded goes to `action`. With scripts, React would empty the
  // fields after an action, and replace the page when its request fails.
  const [posted, action] = useActionState(signInFromForm, { email: '', refusal: null });
  const attempt = useMutation({ mutationFn: (form: FormData) => signIn(form, next) });
  const refusal = attempt.isIdle ? posted.refusal : attempt.error?.message;
  const client = useQueryClient();
  // The next person to sign in must not be shown what the last one read.
  useEffect(() => client.clear(), [client]);
  return (
    <form
      action={action}
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(new FormData(event.currentTarget));
      }}
    >
      <input type="hidden" name="next" value={next} />
      <Field label="Email">
        <Input
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={posted.email}
          required
          autoFocus={!secondary}
        />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
      {refusal && <Callout tone="danger">{refusal}</Callout>}
      <Button
        type="submit"
        variant={secondary ? 'secondary' : 'primary'}
        size="lg"
        className="w-full"
        pending={attempt.isPending || attempt.isSuccess}
      >
        Sign in
      </Button>
    </form>
  );
}
