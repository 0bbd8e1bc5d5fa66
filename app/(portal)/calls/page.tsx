import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { CallLog } from './call-log';

export const metadata: Metadata = { title: 'Call log' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('calls:read');
  return <CallLog />;
}
