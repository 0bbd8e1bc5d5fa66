import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { TrailList } from '@/components/trail/trail-list';
import { TrailHeader } from './trail-header';

export const metadata: Metadata = { title: 'Trail' };

export default async function TrailPage(): Promise<ReactNode> {
  await requirePage('trail:read');
  return (
    <div className="space-y-6">
      <TrailHeader />
      <TrailList />
    </div>
  );
}
