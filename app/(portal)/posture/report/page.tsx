import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { ReportView } from './report-view';

export const metadata: Metadata = { title: 'Posture report' };

export default async function PostureReportPage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return <ReportView />;
}
