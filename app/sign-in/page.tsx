import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { signedInActor } from '@/app/auth';
import { Doorway } from '@/components/shell/doorway';
import { Callout } from '@/components/ui/callout';
import { listOwners } from '@/lib/access/users';
import { sameSitePath } from './same-site-path';
import { SignInForm } from './sign-in-form';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ next?: unknown }>;
}): Promise<ReactNode> {
  const next = sameSitePath((await searchParams).next);
  if (await signedInActor()) redirect(next);
  // Every admin can own a server, and the last admin cannot be disabled.
  const brandNew = (await listOwners()).length === 0;
  return (
    <Doorway title="Sign in" description="Audit, approve and watch your company’s MCP servers.">
      {brandNew && (
        <Callout title="Nobody has an account yet">
          Open the one-time link printed in the terminal where Gatehouse was started. It creates the first admin. If the
          link is lost, start Gatehouse again for a new one.
        </Callout>
      )}
      <SignInForm next={next} />
      <p className="text-xs text-muted">Forgot your password? An admin can give you a link that sets a new one.</p>
    </Doorway>
  );
}
