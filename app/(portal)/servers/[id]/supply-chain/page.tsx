import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { SupplyChainTab } from './supply-chain-tab';

export const metadata: Metadata = { title: 'Server supply chain' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <SupplyChainTab />;
}
