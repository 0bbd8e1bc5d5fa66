import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { PeopleView } from './people-view';

export const metadata: Metadata = { title: 'People' };

export default async function PeoplePage(): Promise<ReactNode> {
  await requirePage('people:manage');
  return (
    <div className="space-y-6">
      <PageHeader title="People" description="Who can use Gatehouse, and in which role." />
      <PeopleView />
    </div>
  );
}
