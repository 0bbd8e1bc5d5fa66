'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { SearchX, ShieldCheck } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { ExportButton } from '@/components/lists/export-button';
import { PagedTable } from '@/components/lists/paged-table';
import { SelectionBar, useSelection, type Selection } from '@/components/lists/selection';
import { useBulkAction } from '@/components/lists/use-bulk-action';
import { useList } from '@/components/lists/use-list';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { countOf } from '@/components/ui/format';
import { can } from '@/lib/access/permissions';
import { FINDING_STATUSES, OPEN_STATUSES, statusAfter } from '@/lib/findings/lifecycle';
import type { FindingSummary } from '@/lib/findings/schemas';
import { FINDING_COLUMNS } from './finding-columns';
import { FindingPanel, useOpenFinding } from './finding-panel';
import { findingParams, isNarrowed, type FindingParams } from './finding-params';
import { FindingToolbar } from './finding-toolbar';
import { useAuditPolling } from './use-audit-polling';

interface FindingListProps {
  serverId?: string;
  revision?: FindingParams['revision'];
}

export function FindingList({ serverId, revision }: FindingListProps): ReactNode {
  const me = useMe();
  const [params, setParams] = useQueryStates(findingParams);
  const [openId, open] = useOpenFinding();
  const query = useList(
    'GET /findings',
    {
      query: {
        ...params,
        serverId: serverId ? [serverId] : params.serverId,
        revision: revision ?? params.revision,
        overdue: params.overdue ?? undefined,
        cursor: params.cursor ?? undefined,
      },
    },
    { placeholderData: keepPreviousData, refetchInterval: useAuditPolling(serverId) },
  );
  const selection = useSelection(query.data?.items);
  const filter = (change: Partial<FindingParams>): void => void setParams({ ...change, cursor: null });
  const hidden = FINDING_STATUSES.filter((status) => params.status.length > 0 && !params.status.includes(status))
    .map((status) => query.data?.facets.status[status] ?? 0)
    .reduce((sum, count) => sum + count, 0);

  return (
    <div className="space-y-3">
      <FindingToolbar
        params={params}
        facets={query.data?.facets}
        onChange={filter}
        oneServer={Boolean(serverId)}
        oneRevision={Boolean(revision)}
        actions={<ExportButton list={query} />}
      />
      {hidden > 0 && (
        <p className="text-[13px] text-muted">
          The status filter hides {countOf(hidden, 'finding')}.{' '}
          <button type="button" className="link" onClick={() => filter({ status: [] })}>
            Show all
          </button>
        </p>
      )}
      <PagedTable
        label="Findings"
        noun="finding"
        query={query}
        columns={FINDING_COLUMNS.filter(({ key }) => !serverId || key !== 'server')}
        cursor={params.cursor}
        onCursorChange={(cursor) => void setParams({ cursor })}
        onRowClick={({ id }) => open(id)}
        activeKey={openId}
        selection={can(me, 'findings:answer') ? selection : undefined}
        empty={<NoFindings params={params} />}
      />
      <SelectionBar selection={selection} noun="finding">
        <AcknowledgeSelected selection={selection} />
      </SelectionBar>
      <FindingPanel ids={query.data?.items.map(({ id }) => id)} />
    </div>
  );
}

function NoFindings({ params }: { params: FindingParams }): ReactNode {
  if (
    isNarrowed(params) ||
    !OPEN_STATUSES.every((status) => params.status.length === 0 || params.status.includes(status))
  ) {
    return <EmptyState icon={SearchX} title="No findings match" description="Try fewer filters or other words." />;
  }
  return (
    <EmptyState
      icon={ShieldCheck}
      title="No open findings"
      description="Nothing that audits have found awaits an answer. Checks that could not run find nothing, so read this with coverage."
    />
  );
}

function AcknowledgeSelected({ selection }: { selection: Selection<FindingSummary> }): ReactNode {
  const bulk = useBulkAction<FindingSummary>('finding', 'acknowledged');
  const rows = selection.rows.filter(({ status }) => statusAfter(status, 'acknowledge'));
  const act = ({ id }: FindingSummary): Promise<unknown> =>
    api('POST /findings/{id}/acknowledgements', { id, body: {} });
  return (
    <Button
      variant="primary"
      pending={bulk.isPending}
      disabledReason={rows.length === 0 && 'Only open findings can be acknowledged.'}
      onClick={() => void bulk.mutateAsync({ rows, act }).then(selection.onChange)}
    >
      Acknowledge {rows.length > 0 && rows.length}
    </Button>
  );
}
