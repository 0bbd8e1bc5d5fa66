import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';

export const metadata: Metadata = { title: 'Not connected' };

export default async function Page(): Promise<ReactNode> {
  await requirePage('fleet:read');
  return (
    <div className="space-y-5">
      <PageHeader
        title="The sign-in was not completed"
        description="It works once, for ten minutes, in the session that began it. Open the server’s Access or Gateway tab and connect again."
      />
      <Button asChild>
        <Link href="/servers">See all servers</Link>
      </Button>
    </div>
  );
}
