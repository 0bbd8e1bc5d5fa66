import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { AccessTab } from './access-tab';

export const metadata: Metadata = { title: 'Server access' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <AccessTab />;
}
