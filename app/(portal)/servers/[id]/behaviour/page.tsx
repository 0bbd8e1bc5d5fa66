import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { BehaviourTab } from './behaviour-tab';

export const metadata: Metadata = { title: 'Server behaviour' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <BehaviourTab />;
}
