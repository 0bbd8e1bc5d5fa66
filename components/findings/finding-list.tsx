'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { SearchX, ShieldCheck } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { useRef, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { ExportButton } from '@/components/lists/export-button';
import { PagedTable } from '@/components/lists/paged-table';
import { useSelection } from '@/components/lists/selection';
import { useList } from '@/components/lists/use-list';
import { EmptyState } from '@/components/ui/empty-state';
import { countOf } from '@/components/ui/format';
import { Kbd } from '@/components/ui/kbd';
import { useHotkey } from '@/components/ui/use-hotkey';
import { can } from '@/lib/access/permissions';
import { FINDING_STATUSES, OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { FINDING_COLUMNS } from './finding-columns';
import { FindingPanel, useOpenFinding } from './finding-panel';
import { findingParams, isNarrowed, type FindingParams } from './finding-params';
import { FindingToolbar } from './finding-toolbar';
import { ListTriage } from './list-triage';
import { useRowFocus } from './use-row-focus';

const LARGEST_PAGE = 200;

interface FindingListProps {
  serverId?: string;
  revision?: FindingParams['revision'];
  refetchInterval?: number;
}

export function FindingList({ serverId, revision, refetchInterval = IDLE_POLL_MS }: FindingListProps): ReactNode {
  const me = useMe();
  const [params, setParams] = useQueryStates(findingParams);
  const [openId, open] = useOpenFinding();
  const filters = {
    ...params,
    serverId: serverId ? [serverId] : params.serverId,
    revision: revision ?? params.revision,
    overdue: params.overdue ?? undefined,
    cursor: undefined,
  };
  const query = useList(
    'GET /findings',
    { query: { ...filters, cursor: params.cursor ?? undefined } },
    { placeholderData: keepPreviousData, refetchInterval },
  );
  const shown = query.data?.items ?? [];
  const ids = shown.map(({ id }) => id);
  const selection = useSelection(shown, JSON.stringify(filters));
  const frame = useRef<HTMLDivElement>(null);
  const focus = useRowFocus(frame, ids);
  useHotkey('j', () => focus.step(1), !openId);
  useHotkey('k', () => focus.step(-1), !openId);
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
      <div className="flex flex-wrap items-center gap-x-4 text-[13px] text-muted">
        {hidden > 0 && (
          <p>
            The status filter hides {countOf(hidden, 'finding')}.{' '}
            <button type="button" className="link" onClick={() => filter({ status: [] })}>
              Show all
            </button>
          </p>
        )}
        {shown.length > 0 && (
          <p className="ml-auto text-xs max-sm:hidden">
            <Kbd>J</Kbd> <Kbd>K</Kbd> to move, <Kbd>?</Kbd> for all keys
          </p>
        )}
      </div>
      {/* The margin keeps a focused row clear of the selection bar. */}
      <div ref={frame} className="[&_tr]:scroll-my-20">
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
      </div>
      <ListTriage
        {...{ shown, selection, focus }}
        listens={!openId}
        matches={{
          total: query.data?.total ?? 0,
          read: (cursor) => api('GET /findings', { query: { ...filters, cursor, limit: LARGEST_PAGE } }),
        }}
      />
      <FindingPanel ids={ids} onClose={focus.moveTo} />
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
