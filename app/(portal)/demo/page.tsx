import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { signInAsSample } from '@/app/sign-in/demo-action';
import { PageHeader } from '@/components/ui/page-header';
import { isDemo } from '@/lib/demo/marker';
import { DemoView } from './demo-view';

export const metadata: Metadata = { title: 'Demo guide' };

export default async function DemoPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  if (!(await isDemo())) notFound();
  return (
    <div className="space-y-6">
      <PageHeader
        title="Demo guide"
        description="The sample servers run on this machine. Every finding comes from a real audit of them, and their month of history was played through on a moved clock."
      />
      <DemoView signInAs={signInAsSample} />
    </div>
  );
}
