import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { signedInActor } from '@/app/auth';
import { Doorway } from '@/components/shell/doorway';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { refusalText } from '@/lib/access/sso/refusals';
import { listOwners } from '@/lib/access/users';
import { isDemo } from '@/lib/demo/marker';
import { config, configuredSignIn } from '@/lib/platform/config';
import { DemoSignIn } from './demo-sign-in';
import { sameSitePath } from './same-site-path';
import { SignInForm } from './sign-in-form';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ next?: unknown; refused?: unknown }>;
}): Promise<ReactNode> {
  const query = await searchParams;
  const [next, refusal] = [sameSitePath(query.next), refusalText(query.refused)];
  if (await signedInActor()) redirect(next);
  if (await isDemo()) return <DemoSignIn next={next} />;
  const { oidc, passwords } = configuredSignIn();
  // Every admin can own a server, and the last admin cannot be disabled.
  const brandNew = !oidc?.adminGroups.length && (await listOwners()).length === 0;
  return (
    <Doorway title="Sign in" description="Audit, approve and watch your company’s MCP servers.">
      {brandNew && (
        <Callout title="Nobody has an account yet">
          Open the one-time link printed in the terminal where Gatehouse was started. It creates the first admin. If the
          link is lost, start Gatehouse again for a new one.
        </Callout>
      )}
      {refusal && <Callout tone="danger">{refusal}</Callout>}
      {oidc && (
        <Button asChild variant="primary" size="lg" className="w-full">
          {/* At the public address, since the provider returns there and the attempt's cookie must too. */}
          <a href={`${config().publicUrl}/api/sso/start?${new URLSearchParams({ next })}`}>Continue with {oidc.name}</a>
        </Button>
      )}
      {passwords ? (
        <>
          {oidc && <p className="text-center text-xs text-muted">or with a password</p>}
          <SignInForm next={next} secondary={Boolean(oidc)} />
          <p className="text-xs text-muted">Forgot your password? An admin can give you a link that sets a new one.</p>
        </>
      ) : (
        <details className="open:space-y-4">
          <summary className="cursor-pointer text-xs text-muted">Emergency sign-in</summary>
          <p className="text-xs text-muted">
            Passwords are off. One that was set through <code>gatehouse reset-password</code> works for a day.
          </p>
          <SignInForm next={next} secondary />
        </details>
      )}
    </Doorway>
  );
}
