'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { ListToolbar } from '@/components/lists/export-button';
import { ChoiceFilter } from '@/components/lists/filters';
import { choicesParam, idParam } from '@/components/lists/list-params';
import { PagedTable } from '@/components/lists/paged-table';
import { ServerLink } from '@/components/lists/server-link';
import { useList } from '@/components/lists/use-list';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Time } from '@/components/ui/time';
import { requestStatusSchema, type RequestStatus, type RequestView } from '@/lib/approvals/schemas';
import { stageName } from '@/lib/inventory/stages';

const PARAMS = { status: choicesParam(requestStatusSchema.options, ['open']), cursor: idParam };

const LOOKS: Record<RequestStatus, { label: string; tone: Tone }> = {
  open: { label: 'Open', tone: 'accent' },
  approved: { label: 'Approved', tone: 'success' },
  'changes-requested': { label: 'Changes requested', tone: 'warning' },
  rejected: { label: 'Rejected', tone: 'danger' },
  withdrawn: { label: 'Withdrawn', tone: 'neutral' },
};

const COLUMNS: Column<RequestView>[] = [
  { key: 'server', header: 'Server', cell: ({ server }) => <ServerLink server={server} tab="review" /> },
  {
    key: 'request',
    header: 'Asks for',
    cell: ({ kind, stage, note }) => (
      <>
        <span className="sm:whitespace-nowrap">
          {kind === 'promotion' ? 'Promotion to' : 'Re-approval at'} {stageName(stage)}
        </span>
        {note && <ServerText truncate text={note} className="text-xs text-muted" />}
      </>
    ),
  },
  {
    key: 'by',
    header: 'Requested by',
    className: 'max-sm:hidden',
    cell: ({ requestedBy }) => <bdi>{requestedBy?.name ?? 'Gatehouse, after a change'}</bdi>,
  },
  { key: 'when', header: 'Requested', cell: ({ createdAt }) => <Time value={createdAt} className="text-muted" /> },
  {
    key: 'status',
    header: 'Status',
    cell: ({ status, decidedByName, decisionNote }) => (
      <>
        <Badge tone={LOOKS[status].tone}>{LOOKS[status].label}</Badge>
        {decidedByName && (
          <ServerText
            truncate
            text={[decidedByName, decisionNote].filter(Boolean).join(': ')}
            className="text-xs text-muted"
          />
        )}
      </>
    ),
  },
];

export function RequestList(): ReactNode {
  const router = useRouter();
  const [{ status, cursor }, setParams] = useQueryStates(PARAMS);
  const query = useList(
    'GET /requests',
    { query: { status, cursor: cursor ?? undefined } },
    { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS },
  );
  return (
    <div className="space-y-3">
      <ListToolbar list={query}>
        <ChoiceFilter
          label="Status"
          values={requestStatusSchema.options}
          labelOf={(value) => LOOKS[value].label}
          selected={status}
          onChange={(next) => void setParams({ status: next, cursor: null })}
        />
      </ListToolbar>
      <PagedTable
        label="Stage requests"
        noun="request"
        query={query}
        columns={COLUMNS}
        cursor={cursor}
        onCursorChange={(next) => void setParams({ cursor: next })}
        onRowClick={({ server, ofCandidate }) =>
          router.push(`/servers/${server.id}/review${ofCandidate ? '?revision=candidate' : ''}`)
        }
        empty={
          <EmptyState
            title={status.includes('open') ? 'No request awaits a decision' : 'No requests match'}
            description="An owner requests a stage from the server’s Review tab."
          />
        }
      />
    </div>
  );
}
