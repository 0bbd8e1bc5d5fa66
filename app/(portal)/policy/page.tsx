import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { PolicyView } from './policy-view';

export const metadata: Metadata = { title: 'Policy' };

export default async function PolicyPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="max-w-4xl space-y-6">
      <PageHeader
        title="Policy"
        description="What a server must show at each stage, who must agree, and your own rules and severities. Every decision table is computed from this."
      />
      <PolicyView />
    </div>
  );
}
