import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { FindingsTab } from './findings-tab';

export const metadata: Metadata = { title: 'Server findings' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <FindingsTab />;
}
