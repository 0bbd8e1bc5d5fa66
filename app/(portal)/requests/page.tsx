import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { RequestList } from './request-list';
import { PageHeader } from '@/components/ui/page-header';

export const metadata: Metadata = { title: 'Requests' };

export default async function RequestsPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Requests"
        description="Servers that ask for their next stage, or for re-approval after a change."
      />
      <RequestList />
    </div>
  );
}
