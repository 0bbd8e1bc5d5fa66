'use client';

import { keepPreviousData } from '@tanstack/react-query';
import Link from 'next/link';
import { useEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { FINDING_COLUMNS } from '@/components/findings/finding-columns';
import { FindingPanel, useOpenFinding } from '@/components/findings/finding-panel';
import { ExportButton } from '@/components/lists/export-button';
import { suiteLabel } from '@/components/lists/filters';
import { PagedTable } from '@/components/lists/paged-table';
import { SERVER_COLUMNS } from '@/components/lists/server-columns';
import { ServerLink } from '@/components/lists/server-link';
import { useList, type Exportable } from '@/components/lists/use-list';
import { SeverityBadge } from '@/components/status/severity-badge';
import { ServerText } from '@/components/text/server-text';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Time } from '@/components/ui/time';
import { OPEN_STATUSES, STANDING_STATUSES } from '@/lib/findings/lifecycle';
import type { CountedResult, PostureQuery, RepairView } from '@/lib/posture/schemas';
import { formatHours, type SignalId } from './signals';

interface ListProps {
  /** The page's filters, with the stages that its numbers counted. */
  filter: PostureQuery;
  cursor: string | null;
  onCursorChange: (cursor: string | null) => void;
}

const LIMIT = 15;
const POLLED = { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS };

function pageAt(cursor: string | null): { cursor?: string; limit: number } {
  return { cursor: cursor ?? undefined, limit: LIMIT };
}

const RESULT_COLUMNS: Column<CountedResult>[] = [
  {
    key: 'check',
    header: 'Check',
    className: 'min-w-56',
    cell: ({ server, rule, title }) => (
      <Link
        href={`/findings?serverId=${server.id}&rule=${encodeURIComponent(rule)}&status=${STANDING_STATUSES.join()}`}
        prefetch={false}
        className="font-medium hover:underline"
      >
        {title}
      </Link>
    ),
  },
  { key: 'server', header: 'Server', cell: ({ server }) => <ServerLink server={server} /> },
  { key: 'suite', header: 'Suite', cell: ({ suite }) => suiteLabel(suite) },
  { key: 'since', header: 'Since', cell: ({ since }) => <Time value={since} className="text-muted" /> },
];

/** Two cells of the drill-down's grid: the export beside the heading, and the table below both. */
function ExportedTable<Row extends { id: string }>(
  table: ComponentProps<typeof PagedTable<Row>> & { query: Exportable },
): ReactNode {
  return (
    <>
      <ExportButton list={table.query} />
      <div className="col-span-2 min-w-0">
        <PagedTable {...table} />
      </div>
    </>
  );
}

function FailedChecks({ filter, ...paging }: ListProps): ReactNode {
  const query = useList('GET /results', { query: { ...filter, ...pageAt(paging.cursor), counted: 'failed' } }, POLLED);
  return (
    <ExportedTable
      {...paging}
      label="Failed checks"
      noun="failed check"
      query={query}
      columns={RESULT_COLUMNS}
      empty={<EmptyState title="No check is failing" />}
    />
  );
}

function CriticalFindings({ filter: { days, ...filter }, ...paging }: ListProps): ReactNode {
  const [openId, open] = useOpenFinding();
  const query = useList(
    'GET /findings',
    { query: { ...filter, ...pageAt(paging.cursor), status: OPEN_STATUSES, severity: ['critical'] } },
    POLLED,
  );
  return (
    <>
      <ExportedTable
        {...paging}
        label="Critical findings"
        noun="critical finding"
        query={query}
        columns={FINDING_COLUMNS}
        activeKey={openId}
        onRowClick={({ id }) => open(id)}
        empty={<EmptyState title="No critical finding is open" />}
      />
      <FindingPanel ids={query.data?.items.map(({ id }) => id)} />
    </>
  );
}

const REPAIR_COLUMNS: Column<RepairView>[] = [
  { key: 'severity', header: 'Severity', className: 'w-20', cell: (row) => <SeverityBadge severity={row.severity} /> },
  {
    key: 'finding',
    header: 'Finding',
    className: 'min-w-56',
    cell: ({ finding }) => (
      <Link href={`/findings/${finding.id}`} prefetch={false} className="font-medium hover:underline">
        <ServerText truncate text={finding.name} />
      </Link>
    ),
  },
  { key: 'server', header: 'Server', cell: ({ server }) => <ServerLink server={server} /> },
  { key: 'repaired', header: 'Repaired', cell: ({ repairedAt }) => <Time value={repairedAt} className="text-muted" /> },
  { key: 'hours', header: 'Time to repair', align: 'right', cell: ({ hours }) => formatHours(hours) },
];

function Repairs({ filter, ...paging }: ListProps): ReactNode {
  const query = useList('GET /repairs', { query: { ...filter, ...pageAt(paging.cursor) } }, POLLED);
  return (
    <ExportedTable
      {...paging}
      label="Repairs"
      noun="repair"
      query={query}
      columns={REPAIR_COLUMNS}
      empty={<EmptyState title="No repairs in this window" />}
    />
  );
}

function UncoveredServers({ filter: { stage, ownerId, serverId }, ...paging }: ListProps): ReactNode {
  const query = useList(
    'GET /servers',
    { query: { stage, ownerId, serverId, ...pageAt(paging.cursor), covered: false } },
    POLLED,
  );
  return (
    <ExportedTable
      {...paging}
      label="Servers not covered"
      noun="server"
      query={query}
      columns={SERVER_COLUMNS}
      empty={<EmptyState title="No server lacks a recent, complete audit" />}
    />
  );
}

const LISTS: Record<SignalId, { title: string; description: string; List: (props: ListProps) => ReactNode }> = {
  passRate: {
    title: 'Failed checks',
    description:
      'A check fails on a finding of medium or above. Accepted risk counts as failed, a false positive as passed.',
    List: FailedChecks,
  },
  criticalOpen: {
    title: 'Critical findings',
    description: 'Acknowledged ones count until they are repaired.',
    List: CriticalFindings,
  },
  mttrHours: {
    title: 'Repairs',
    description: 'From opening to repair; critical and high findings, unless you choose severities.',
    List: Repairs,
  },
  coverage: {
    title: 'Servers not covered',
    description: 'No complete audit within two audit intervals.',
    List: UncoveredServers,
  },
};

export function DrillDown({ signal, ...props }: ListProps & { signal: SignalId }): ReactNode {
  const { title, description, List } = LISTS[signal];
  const heading = useRef<HTMLDivElement>(null);
  // On a phone the list opens below all four cards, out of sight.
  useEffect(() => void heading.current?.scrollIntoView({ block: 'nearest' }), [signal]);
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-3">
      <div ref={heading}>
        <h2 className="font-semibold">{title}</h2>
        <p className="text-[13px] text-muted">{description}</p>
      </div>
      <List {...props} />
    </div>
  );
}
