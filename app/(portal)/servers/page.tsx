import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { requirePage } from '@/app/require-page';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { can } from '@/lib/access/permissions';
import { ServerList } from './server-list';

export const metadata: Metadata = { title: 'Servers' };

export default async function ServersPage(): Promise<ReactNode> {
  const actor = await requirePage('fleet:read');
  return (
    <div className="space-y-6">
      <PageHeader
        title="Servers"
        description="Every MCP server that Gatehouse knows, with its stage and latest audit."
        actions={
          can(actor, 'servers:add') && (
            <Button asChild variant="primary">
              <Link href="/servers/new">
                <Plus aria-hidden />
                Add server
              </Link>
            </Button>
          )
        }
      />
      <ServerList />
    </div>
  );
}
