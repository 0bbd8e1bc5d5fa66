import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { EvidenceTab } from './evidence-tab';

export const metadata: Metadata = { title: 'Server evidence' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <EvidenceTab />;
}
