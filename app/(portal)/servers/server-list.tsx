'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { SearchX, Server } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { AUDIT_POLL_MS, IDLE_POLL_MS } from '@/components/api/polling';
import { ListToolbar } from '@/components/lists/export-button';
import {
  ChoiceFilter,
  OwnerFilter,
  ResetFilters,
  ServerFilter,
  StageFilter,
  ToggleFilter,
} from '@/components/lists/filters';
import { choicesParam, idParam, idsParam } from '@/components/lists/list-params';
import { PagedTable } from '@/components/lists/paged-table';
import { useSelection } from '@/components/lists/selection';
import { SERVER_COLUMNS } from '@/components/lists/server-columns';
import { SortSelect } from '@/components/lists/sort-select';
import { useList } from '@/components/lists/use-list';
import { EmptyState } from '@/components/ui/empty-state';
import { SearchInput } from '@/components/ui/search-input';
import { can } from '@/lib/access/permissions';
import { KIND_LABELS, SERVER_KINDS } from '@/lib/inventory/kinds';
import { serverQuerySchema } from '@/lib/inventory/schemas';
import { STAGE_CHOICES } from '@/lib/inventory/stages';
import { BulkActions } from './bulk-actions';

const PARAMS = {
  q: parseAsString.withDefault(''),
  stage: choicesParam(STAGE_CHOICES),
  kind: choicesParam(SERVER_KINDS),
  ownerId: idsParam,
  serverId: idsParam,
  covered: parseAsBoolean,
  sort: parseAsStringLiteral(serverQuerySchema.shape.sort.unwrap().options).withDefault('name'),
  cursor: idParam,
};
const SORTS = { name: 'Name, A to Z', '-name': 'Name, Z to A', '-added': 'Newest first', added: 'Oldest first' };

export function ServerList(): ReactNode {
  const me = useMe();
  const router = useRouter();
  const [{ sort, cursor, covered, ...lists }, setParams] = useQueryStates(PARAMS);
  const query = useList(
    'GET /servers',
    { query: { ...lists, sort, covered: covered ?? undefined, cursor: cursor ?? undefined } },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) =>
        state.data?.items.some(({ auditing }) => auditing) ? AUDIT_POLL_MS : IDLE_POLL_MS,
    },
  );
  const selection = useSelection(query.data?.items);
  const facets = query.data?.facets;
  const narrowed = covered !== null || Object.values(lists).some(({ length }) => length > 0);
  const filter = (change: Parameters<typeof setParams>[0]): void => void setParams({ ...change, cursor: null });

  return (
    <div className="space-y-3">
      <ListToolbar list={query}>
        <SearchInput label="Search servers" value={lists.q} onChange={(q) => filter({ q })} />
        <StageFilter counts={facets?.stage} selected={lists.stage} onChange={(stage) => filter({ stage })} />
        <ChoiceFilter
          label="Kind"
          values={SERVER_KINDS}
          labelOf={(kind) => KIND_LABELS[kind]}
          counts={facets?.kind}
          selected={lists.kind}
          onChange={(kind) => filter({ kind })}
        />
        <OwnerFilter counts={facets?.ownerId} selected={lists.ownerId} onChange={(ownerId) => filter({ ownerId })} />
        {lists.serverId.length > 0 && (
          <ServerFilter selected={lists.serverId} onChange={(serverId) => filter({ serverId })} />
        )}
        <ToggleFilter
          label="Not covered"
          on={covered === false}
          onChange={(on) => filter({ covered: on ? false : null })}
        />
        {narrowed && <ResetFilters onReset={() => void setParams(null)} />}
        <SortSelect labels={SORTS} value={sort} onChange={(next) => filter({ sort: next })} />
      </ListToolbar>
      <PagedTable
        label="Servers"
        noun="server"
        query={query}
        columns={SERVER_COLUMNS}
        cursor={cursor}
        onCursorChange={(next) => void setParams({ cursor: next })}
        onRowClick={({ id }) => router.push(`/servers/${id}`)}
        selection={can(me, 'audits:run') ? selection : undefined}
        empty={
          narrowed ? (
            <EmptyState icon={SearchX} title="No servers match" description="Try fewer filters or other words." />
          ) : (
            <EmptyState
              icon={Server}
              title="No servers yet"
              description="A server is added from its URL, its package name or a client’s config, and audited at once."
            />
          )
        }
      />
      <BulkActions selection={selection} />
    </div>
  );
}
