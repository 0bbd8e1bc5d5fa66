import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { WorksheetTab } from './worksheet-tab';

export const metadata: Metadata = { title: 'Server worksheet' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <WorksheetTab />;
}
