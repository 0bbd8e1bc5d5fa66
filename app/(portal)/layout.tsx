import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { signOutOfPortal } from '@/app/session-actions';
import { MeProvider } from '@/components/api/me';
import { Shell } from '@/components/shell/shell';
import { describeActor } from '@/lib/access/users';

export default async function PortalLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const me = await describeActor(await requirePage('fleet:read'));
  return (
    <MeProvider me={me}>
      <Shell onSignOut={signOutOfPortal}>{children}</Shell>
    </MeProvider>
  );
}
