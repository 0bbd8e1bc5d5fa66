import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { OverviewTab } from './overview-tab';

export const metadata: Metadata = { title: 'Server' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <OverviewTab />;
}
