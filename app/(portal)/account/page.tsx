import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { AllowListCard } from '@/components/gateway/allow-list-card';
import { PageHeader } from '@/components/ui/page-header';
import { config } from '@/lib/platform/config';
import { GatewayTokensCard } from './gateway-tokens-card';
import { ProfileCard } from './profile-card';
import { SessionsCard } from './sessions-card';
import { TokensCard } from './tokens-card';

export const metadata: Metadata = { title: 'Account' };

export default async function AccountPage(): Promise<ReactNode> {
  await requirePage('account:manage');
  return (
    <div className="max-w-4xl space-y-6">
      <PageHeader title="Account" description="Your profile, where you are signed in, and your tokens." />
      <ProfileCard />
      <SessionsCard />
      <TokensCard />
      <GatewayTokensCard />
      <AllowListCard portalUrl={config().publicUrl} />
    </div>
  );
}
