'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { FINDING_COLUMNS } from '@/components/findings/finding-columns';
import { FindingPanel, useOpenFinding } from '@/components/findings/finding-panel';
import { Disclosure } from '@/components/ui/disclosure';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { SeverityBadge } from '@/components/status/severity-badge';
import { Card } from '@/components/ui/card';
import { DataTable } from '@/components/ui/data-table';
import { countOf } from '@/components/ui/format';
import { atLeast, SEVERITIES } from '@/lib/audit/model/severity';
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
  const { items = [], total = 0, facets } = query.data ?? {};
  const serious = items.some(({ severity }) => atLeast(severity, 'medium'));
  return (
    <>
      {query.error && !query.data && <Pending query={query} />}
      {total > 0 && (
        <Card>
          <Disclosure
            key={String(serious)}
            defaultOpen={serious}
            summary={
              <>
                <h2 className="text-sm font-semibold">{countOf(total, 'finding')} open or accepted</h2>
                {SEVERITIES.filter((severity) => facets?.severity[severity]).map((severity) => (
                  <SeverityBadge key={severity} severity={severity} count={facets?.severity[severity]} />
                ))}
              </>
            }
          >
            <DataTable
              label="Findings"
              columns={COLUMNS}
              rows={items}
              rowKey={({ id }) => id}
              activeKey={openId}
              onRowClick={({ id }) => open(id)}
            />
            {total > SHOWN && (
              <p>
                These are the worst {SHOWN}.{' '}
                <Link className="link" href={hrefOf('findings', { status: STANDING_STATUSES.join() })}>
                  See all
                </Link>
              </p>
            )}
          </Disclosure>
        </Card>
      )}
      <FindingPanel ids={items.map(({ id }) => id)} />
    </>
  );
}
