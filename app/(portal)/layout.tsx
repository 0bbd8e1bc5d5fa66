import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { signOutOfPortal } from '@/app/session-actions';
import { signInAsSample } from '@/app/sign-in/demo-action';
import { MeProvider } from '@/components/api/me';
import { DemoBanner } from '@/components/demo/demo-banner';
import { Shell } from '@/components/shell/shell';
import { describeActor } from '@/lib/access/users';

export default async function PortalLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const me = await describeActor(await requirePage('fleet:read'));
  return (
    <MeProvider me={me}>
      <Shell onSignOut={signOutOfPortal} banner={me.demo && <DemoBanner signInAs={signInAsSample} />}>
        {children}
      </Shell>
    </MeProvider>
  );
}
