import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { WorkloadsView } from './workloads-view';

export const metadata: Metadata = { title: 'Workloads' };

export default async function WorkloadsPage(): Promise<ReactNode> {
  await requirePage('callers:manage');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Workloads"
        description="Agents and services that call through the gateway under their own name."
      />
      <WorkloadsView />
    </div>
  );
}
