'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { FINDING_COLUMNS } from '@/components/findings/finding-columns';
import { FindingPanel, useOpenFinding } from '@/components/findings/finding-panel';
import { IDLE_POLL_MS } from '@/components/lists/list-params';
import { Pending } from '@/components/servers/pending';
import { useServer } from '@/components/servers/server-context';
import { Card } from '@/components/ui/card';
import { DataTable } from '@/components/ui/data-table';
import { countOf } from '@/components/ui/format';
import { STANDING_STATUSES } from '@/lib/findings/lifecycle';

const SHOWN = 10;
const COLUMNS = FINDING_COLUMNS.filter(({ key }) => ['severity', 'finding', 'status'].includes(key));

/** Those that block and those that do not, to be triaged beside the review. */
export function OpenFindings(): ReactNode {
  const { server, choice, hrefOf } = useServer();
  const [openId, open] = useOpenFinding();
  const query = useApi(
    'GET /findings',
    { query: { serverId: [server.id], revision: choice, status: STANDING_STATUSES, limit: SHOWN } },
    { refetchInterval: IDLE_POLL_MS },
  );
  const { items = [], total = 0 } = query.data ?? {};
  return (
    <>
      {query.error && !query.data && <Pending query={query} />}
      {total > 0 && (
        <Card
          flush
          title={`${countOf(total, 'finding')} open or accepted`}
          actions={
            total > SHOWN && (
              <Link className="link text-[13px]" href={hrefOf('findings', { status: STANDING_STATUSES.join() })}>
                These are the worst {SHOWN}. See all
              </Link>
            )
          }
        >
          <DataTable
            bare
            label="Findings"
            columns={COLUMNS}
            rows={items}
            rowKey={({ id }) => id}
            activeKey={openId}
            onRowClick={({ id }) => open(id)}
          />
        </Card>
      )}
      <FindingPanel ids={items.map(({ id }) => id)} />
    </>
  );
}
