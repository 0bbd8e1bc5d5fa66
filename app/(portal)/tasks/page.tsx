import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { TasksView } from './tasks-view';

export const metadata: Metadata = { title: 'Synthetic tasks' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('tasks:read');
  return <TasksView />;
}
