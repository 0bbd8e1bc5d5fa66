import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { GatewayTab } from './gateway-tab';

export const metadata: Metadata = { title: 'Server gateway' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <GatewayTab />;
}
