import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { HistoryTab } from './history-tab';

export const metadata: Metadata = { title: 'Server history' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <HistoryTab />;
}
