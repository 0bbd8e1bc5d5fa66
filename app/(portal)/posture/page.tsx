import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PostureView } from './posture-view';
import { PageHeader } from '@/components/ui/page-header';

export const metadata: Metadata = { title: 'Posture' };

export default async function PosturePage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Posture"
        description="Four signals against their targets, from the latest audits of what is live."
      />
      <PostureView />
    </div>
  );
}
