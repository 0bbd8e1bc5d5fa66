'use client';

import { useMutation } from '@tanstack/react-query';
import Link from 'next/link';
import { useSyncExternalStore, type ReactNode } from 'react';
import { signInWithPassword } from '@/app/session-actions';
import { api, type ApiError } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import { Doorway } from '@/components/shell/doorway';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Skeleton } from '@/components/ui/skeleton';
import { ROLE_DESCRIPTIONS } from '@/lib/access/permissions';
import { MIN_PASSWORD_LENGTH, type InvitationView } from '@/lib/access/schemas';

const TITLES = { setup: 'Create the first admin', invite: 'Join Gatehouse', reset: 'Choose a new password' };

function introduction({ kind, role }: InvitationView): string {
  if (kind === 'setup') return 'This account manages people, policy and settings. You can invite the others next.';
  if (kind === 'reset') return 'An admin has reset your password. This link works once.';
  return `You are invited with the ${role} role. ${ROLE_DESCRIPTIONS[role]}`;
}

function onFragmentChange(notify: () => void): () => void {
  window.addEventListener('hashchange', notify);
  return () => window.removeEventListener('hashchange', notify);
}

async function acceptAndSignIn(token: string, form: FormData): Promise<void> {
  const typed = (name: string): string | undefined => form.get(name)?.toString();
  const password = typed('password') ?? '';
  const body = { token, password, name: typed('name'), email: typed('email') };
  const { email } = await api('POST /invitation-acceptances', { body });
  // The link is spent by now, so a failure here leads to the sign-in page and not back to this form.
  const signedIn = await signInWithPassword(email, password).then(
    (refusal) => !refusal,
    () => false,
  );
  window.location.replace(signedIn ? '/' : '/sign-in');
}

function AcceptForm({ token, invitation }: { token: string; invitation: InvitationView }): ReactNode {
  const accept = useMutation<unknown, ApiError, FormData>({ mutationFn: (form) => acceptAndSignIn(token, form) });
  const { name, email, password } = accept.error?.fields ?? {};
  const isReset = invitation.kind === 'reset';
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        accept.mutate(new FormData(event.currentTarget));
      }}
    >
      <Field label="Email" error={email}>
        {invitation.email ? (
          <Input value={invitation.email} autoComplete="username" readOnly className="bg-subtle text-muted" />
        ) : (
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        )}
      </Field>
      {!isReset && (
        <Field label="Name" error={name}>
          <Input name="name" autoComplete="name" required autoFocus={invitation.kind === 'invite'} />
        </Field>
      )}
      <Field label="Password" hint={`At least ${MIN_PASSWORD_LENGTH} characters.`} error={password}>
        <Input name="password" type="password" autoComplete="new-password" required autoFocus={isReset} />
      </Field>
      {accept.error && !(name || email || password) && <Callout tone="danger">{accept.error.message}</Callout>}
      <Button
        type="submit"
        variant="primary"
        size="lg"
        className="w-full"
        pending={accept.isPending || accept.isSuccess}
      >
        {isReset ? 'Set password' : 'Create account'}
      </Button>
    </form>
  );
}

export function WelcomeView(): ReactNode {
  const token = useSyncExternalStore(
    onFragmentChange,
    () => window.location.hash.slice(1),
    () => null,
  );
  const preview = useApi(
    'POST /invitation-previews',
    { body: { token: token ?? '' } },
    { enabled: Boolean(token), staleTime: Infinity },
  );

  if (token && preview.data) {
    return (
      <Doorway title={TITLES[preview.data.kind]} description={introduction(preview.data)}>
        <AcceptForm key={token} token={token} invitation={preview.data} />
      </Doorway>
    );
  }
  if (preview.error && (preview.error.status >= 500 || preview.error.status === 429)) {
    return (
      <Doorway title="Your link could not be checked">
        <Callout tone="danger">{preview.error.message}</Callout>
        <Button size="lg" className="w-full" onClick={() => void preview.refetch()}>
          Try again
        </Button>
      </Doorway>
    );
  }
  if (token === '' || preview.error) {
    return (
      <Doorway title="This link does not work">
        <Callout tone="danger">
          {preview.error?.message ?? 'The part after # is missing. Copy the whole link and open it again.'}
        </Callout>
        <Button asChild size="lg" className="w-full">
          <Link href="/sign-in">Go to sign-in</Link>
        </Button>
      </Doorway>
    );
  }
  return (
    <Doorway title="Welcome" description="Checking your link…">
      <Skeleton className="h-56" />
    </Doorway>
  );
}
