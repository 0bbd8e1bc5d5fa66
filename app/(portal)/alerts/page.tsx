import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { ChannelsCard } from './channels-card';
import { DeliveriesCard } from './deliveries-card';

export const metadata: Metadata = { title: 'Alerts' };

export default async function AlertsPage(): Promise<ReactNode> {
  await requirePage('settings:manage');
  return (
    <div className="max-w-5xl space-y-6">
      <PageHeader title="Alerts" description="Who hears of critical findings, stage changes and waiting work." />
      <ChannelsCard />
      <DeliveriesCard />
    </div>
  );
}
