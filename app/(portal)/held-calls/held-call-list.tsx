'use client';

import { Hand } from 'lucide-react';
import Link from 'next/link';
import { parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { ListToolbar } from '@/components/lists/export-button';
import { idParam } from '@/components/lists/list-params';
import { PagedTable } from '@/components/lists/paged-table';
import { ServerLink } from '@/components/lists/server-link';
import { useList } from '@/components/lists/use-list';
import { ServerText } from '@/components/text/server-text';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Time } from '@/components/ui/time';
import type { HeldSummary } from '@/lib/gateway/held/schemas';
import { HeldStatusBadge } from './held-status';

const VIEWS = ['waiting', 'all', 'synthetic'] as const;
const LABELS = { waiting: 'Waiting', all: 'All', synthetic: 'Synthetic' };

const COLUMNS: Column<HeldSummary>[] = [
  {
    key: 'tool',
    header: 'Tool',
    className: 'max-w-64',
    cell: ({ id, tool }) => (
      <Link href={`/held-calls/${id}`} prefetch={false} className="link">
        <ServerText mono truncate text={tool} />
      </Link>
    ),
  },
  {
    key: 'server',
    header: 'Server',
    className: 'max-w-56 max-sm:hidden',
    cell: ({ server }) => <ServerLink server={server} />,
  },
  {
    key: 'caller',
    header: 'Caller',
    className: 'max-w-56 max-md:hidden',
    cell: ({ identity }) => <ServerText truncate text={identity.name} />,
  },
  { key: 'status', header: 'Status', cell: ({ status }) => <HeldStatusBadge status={status} /> },
  {
    key: 'at',
    header: 'Held',
    align: 'right',
    cell: ({ createdAt }) => <Time value={createdAt} className="text-muted" />,
  },
];

export function HeldCallList(): ReactNode {
  const [{ view, cursor }, setParams] = useQueryStates({
    view: parseAsStringLiteral(VIEWS).withDefault('waiting'),
    cursor: idParam,
  });
  const query = useList(
    'GET /held-calls',
    {
      query: { status: view === 'waiting' ? [view] : [], synthetic: view === 'synthetic', cursor: cursor ?? undefined },
    },
    { refetchInterval: 5000 },
  );
  return (
    <div className="space-y-4">
      <PageHeader
        title="Held calls"
        description="Calls that cannot be undone, or that send outward after a read, wait here for a reviewer."
      />
      <ListToolbar list={query}>
        <SegmentedControl
          label="Show"
          value={view}
          options={VIEWS.map((value) => ({ value, label: LABELS[value] }))}
          onValueChange={(next) => void setParams({ view: next, cursor: null })}
        />
      </ListToolbar>
      <PagedTable
        {...{ query, cursor, label: 'Held calls', noun: 'call', columns: COLUMNS }}
        onCursorChange={(next) => void setParams({ cursor: next })}
        empty={<EmptyState icon={Hand} title={view === 'waiting' ? 'No call is waiting' : 'No call has been held'} />}
      />
    </div>
  );
}
