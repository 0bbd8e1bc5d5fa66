import { FileText } from 'lucide-react';
import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { PostureView } from './posture-view';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';

export const metadata: Metadata = { title: 'Posture' };

export default async function PosturePage(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Posture"
        description="Four signals against their targets, from the latest audits of what is live."
        actions={
          <Button asChild>
            <Link href="/posture/report">
              <FileText aria-hidden />
              Printable report
            </Link>
          </Button>
        }
      />
      <PostureView />
    </div>
  );
}
