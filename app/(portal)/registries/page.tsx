import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { AllowListCard } from '@/components/gateway/allow-list-card';
import { PageHeader } from '@/components/ui/page-header';
import { config } from '@/lib/platform/config';
import { RegistriesCard } from './registries-card';

export const metadata: Metadata = { title: 'Registries' };

export default async function RegistriesPage(): Promise<ReactNode> {
  await requirePage('settings:manage');
  return (
    <div className="max-w-5xl space-y-6">
      <PageHeader
        title="Registries"
        description="Where Gatehouse learns of servers, and where clients learn of the approved ones."
      />
      <RegistriesCard />
      <AllowListCard portalUrl={config().publicUrl} />
    </div>
  );
}
