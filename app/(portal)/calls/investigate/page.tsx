import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { InvestigationView } from './investigation-view';

export const metadata: Metadata = { title: 'Investigation' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('calls:read');
  return <InvestigationView />;
}
