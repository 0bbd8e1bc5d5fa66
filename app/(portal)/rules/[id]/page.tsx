import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { RuleDetail } from './rule-detail';

export const metadata: Metadata = { title: 'Rule' };

export default async function RulePage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="max-w-5xl space-y-6">
      <RuleDetail id={(await params).id} />
    </div>
  );
}
