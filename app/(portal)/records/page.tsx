import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { CheckpointCard } from './checkpoint-card';
import { HoldsCard } from './holds-card';
import { RetentionCard } from './retention-card';
import { StreamsCard } from './streams-card';

export const metadata: Metadata = { title: 'Records' };

export default async function RecordsPage(): Promise<ReactNode> {
  await requirePage('settings:manage');
  return (
    <div className="max-w-5xl space-y-6">
      <PageHeader
        title="Records"
        description="Whether the trail is intact, where it is sent, and how long things are kept."
      />
      <CheckpointCard />
      <StreamsCard />
      <RetentionCard />
      <HoldsCard />
    </div>
  );
}
