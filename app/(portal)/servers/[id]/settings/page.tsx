import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { SettingsTab } from './settings-tab';

export const metadata: Metadata = { title: 'Server settings' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <SettingsTab />;
}
