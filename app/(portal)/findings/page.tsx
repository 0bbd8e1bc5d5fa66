import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { FindingList } from '@/components/findings/finding-list';
import { PageHeader } from '@/components/ui/page-header';

export const metadata: Metadata = { title: 'Findings' };

export default async function FindingsPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader title="Findings" description="What audits have found, each with its evidence and a remedy." />
      <FindingList />
    </div>
  );
}
