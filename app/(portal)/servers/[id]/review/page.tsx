import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { ReviewTab } from './review-tab';

export const metadata: Metadata = { title: 'Server review' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <ReviewTab />;
}
