import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { idField } from '@/lib/platform/fields';
import { FindingView } from './finding-view';

export const metadata: Metadata = { title: 'Finding' };

export default async function FindingPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await requirePage('fleet:read');
  const { id } = await params;
  if (!idField.safeParse(id).success) notFound();
  return <FindingView id={id} />;
}
