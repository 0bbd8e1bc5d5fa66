import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { AuditsTab } from './audits-tab';

export const metadata: Metadata = { title: 'Server audits' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <AuditsTab />;
}
