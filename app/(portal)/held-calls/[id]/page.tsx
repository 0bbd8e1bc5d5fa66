import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { idField } from '@/lib/platform/fields';
import { HeldCallPage } from './held-call-page';

export const metadata: Metadata = { title: 'Held call' };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await requirePage('held-calls:read');
  const { id } = await params;
  if (!idField.safeParse(id).success) notFound();
  return <HeldCallPage id={id} />;
}
