import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { ExceptionList } from '@/components/findings/exception-list';
import { PageHeader } from '@/components/ui/page-header';

export const metadata: Metadata = { title: 'Exceptions' };

export default async function ExceptionsPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Exceptions"
        description="Risks that a reviewer has accepted for a time, soonest to expire first."
      />
      <ExceptionList />
    </div>
  );
}
