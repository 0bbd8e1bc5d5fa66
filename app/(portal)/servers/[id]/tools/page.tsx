import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { ToolsTab } from './tools-tab';

export const metadata: Metadata = { title: 'Server tools' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <ToolsTab />;
}
