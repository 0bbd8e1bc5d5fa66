import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { InboxView } from './inbox-view';

export const metadata: Metadata = { title: 'Inbox' };

export default async function InboxPage(): Promise<ReactNode> {
  const { role } = await requirePage('fleet:read');
  if (role === 'viewer') redirect('/posture');
  return (
    <div className="space-y-6">
      <PageHeader title="Inbox" description="What awaits you, most urgent first." />
      <InboxView />
    </div>
  );
}
