import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PageHeader } from '@/components/ui/page-header';
import { ApiReferenceView } from './api-reference-view';

export const metadata: Metadata = { title: 'API reference' };

export default async function ApiReferencePage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="max-w-4xl space-y-6">
      <PageHeader title="API reference" description="Everything in the portal goes through this API." />
      <ApiReferenceView />
    </div>
  );
}
