import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { RulesView } from './rules-view';

export const metadata: Metadata = { title: 'Rules' };

export default async function RulesPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader title="Rules" description="What an audit looks for, why it matters, and how to put it right." />
      <RulesView />
    </div>
  );
}
