import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { TrailList } from '@/components/trail/trail-list';

export const metadata: Metadata = { title: 'Trail' };

export default async function TrailPage(): Promise<ReactNode> {
  await requirePage('trail:read');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Trail"
        description="Every change, newest first. Events are only ever added, and each is chained to the last by its hash."
      />
      <TrailList />
    </div>
  );
}
