import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { EventSourcesCard } from './event-sources-card';
import { SettingsView } from './settings-view';

export const metadata: Metadata = { title: 'Settings' };

export default async function SettingsPage(): Promise<ReactNode> {
  await requirePage('settings:manage');
  return (
    <div className="max-w-4xl space-y-6">
      <PageHeader
        title="Settings"
        description="These apply to the whole installation. Every change goes into the trail."
      />
      <SettingsView />
      <EventSourcesCard />
    </div>
  );
}
