import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { HeldCallList } from './held-call-list';

export const metadata: Metadata = { title: 'Held calls' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('held-calls:read');
  return <HeldCallList />;
}
