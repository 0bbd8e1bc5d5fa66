import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { AddServerView } from './add-server-view';

export const metadata: Metadata = { title: 'Add server' };

export default async function AddServerPage(): Promise<ReactNode> {
  await requirePage('servers:add');
  return (
    <div className="max-w-3xl space-y-6">
      <PageHeader
        breadcrumb={[{ label: 'Servers', href: '/servers' }]}
        title="Add server"
        description="It starts in intake and is audited at once. Its code runs only in the sandbox."
      />
      <AddServerView />
    </div>
  );
}
