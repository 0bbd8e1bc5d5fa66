'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { Activity } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { CallerName, CallOutcome, CallSubject, KIND_LABELS, OUTCOME_LOOKS } from '@/components/calls/call-parts';
import { EventFields } from '@/components/calls/event-fields';
import { ListToolbar } from '@/components/lists/export-button';
import { ChoiceFilter, ResetFilters, ServerFilter } from '@/components/lists/filters';
import { choicesParam, idParam } from '@/components/lists/list-params';
import { PagedTable } from '@/components/lists/paged-table';
import { useList } from '@/components/lists/use-list';
import { ServerText } from '@/components/text/server-text';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { SearchInput } from '@/components/ui/search-input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Sheet } from '@/components/ui/sheet';
import { Time } from '@/components/ui/time';
import { CALL_EVENT_KINDS, CALL_OUTCOMES } from '@/lib/calls/event';
import { SYNTHETIC_FILTERS, type CallEventView } from '@/lib/calls/schemas';

const PARAMS = {
  q: parseAsString.withDefault(''),
  serverId: idParam,
  kind: choicesParam(CALL_EVENT_KINDS),
  outcome: choicesParam(CALL_OUTCOMES),
  synthetic: parseAsStringLiteral(SYNTHETIC_FILTERS).withDefault('hide'),
  cursor: idParam,
};
const TRAFFIC = { hide: 'Real', only: 'Synthetic', show: 'Both' };

const COLUMNS: Column<CallEventView>[] = [
  { key: 'what', header: 'Event', className: 'max-w-56', cell: (event) => <CallSubject event={event} /> },
  {
    key: 'server',
    header: 'Server',
    className: 'max-w-48 max-sm:hidden',
    cell: ({ server }) => server && <ServerText truncate text={server.name} />,
  },
  {
    key: 'caller',
    header: 'Caller',
    className: 'max-w-56 max-lg:hidden',
    cell: (event) => <CallerName event={event} />,
  },
  { key: 'outcome', header: 'Outcome', className: 'max-w-80', cell: (event) => <CallOutcome event={event} /> },
  { key: 'at', header: 'When', align: 'right', cell: ({ at }) => <Time value={at} className="text-muted" /> },
];

export function CallLog(): ReactNode {
  const [{ cursor, ...filter }, setParams] = useQueryStates(PARAMS);
  const [opened, setOpened] = useState<CallEventView | null>(null);
  const { q, serverId, kind, outcome, synthetic } = filter;
  const query = useList(
    'GET /call-events',
    { query: { ...filter, q: q || undefined, serverId: serverId ?? undefined, cursor: cursor ?? undefined } },
    { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS },
  );
  const narrow = (change: Partial<typeof filter>): void => void setParams({ ...change, cursor: null });
  const isFiltered = Boolean(q || serverId) || kind.length + outcome.length > 0;

  return (
    <div className="space-y-4">
      <PageHeader
        title="Call log"
        description="Calls, refusals and sign-ins at your gateways. It holds hashes and counts, and never a payload or a token."
      />
      <ListToolbar list={query}>
        <SearchInput label="Exact tool, caller or id" value={q} onChange={(text) => narrow({ q: text })} />
        <ServerFilter
          selected={serverId ? [serverId] : []}
          onChange={(ids) => narrow({ serverId: ids.find((id) => id !== serverId) ?? null })}
        />
        <ChoiceFilter
          label="Outcome"
          values={CALL_OUTCOMES}
          labelOf={(one) => OUTCOME_LOOKS[one].label}
          selected={outcome}
          onChange={(next) => narrow({ outcome: next })}
        />
        <ChoiceFilter
          label="Kind"
          values={CALL_EVENT_KINDS}
          labelOf={(one) => KIND_LABELS[one]}
          selected={kind}
          onChange={(next) => narrow({ kind: next })}
        />
        <SegmentedControl
          label="Traffic"
          value={synthetic}
          options={(['hide', 'only', 'show'] as const).map((value) => ({ value, label: TRAFFIC[value] }))}
          onValueChange={(next) => narrow({ synthetic: next })}
        />
        {isFiltered && <ResetFilters onReset={() => void setParams(null)} />}
      </ListToolbar>
      <PagedTable
        {...{ query, cursor, label: 'Events', noun: 'event', columns: COLUMNS, activeKey: opened?.id }}
        onRowClick={setOpened}
        onCursorChange={(next) => void setParams({ cursor: next })}
        empty={
          <EmptyState
            icon={Activity}
            title={isFiltered ? 'No event matches' : 'No events yet'}
            description={
              isFiltered
                ? 'The search takes a whole name or id.'
                : 'Connect a client from a server’s Gateway tab, or add your own gateway as a source under Settings.'
            }
          />
        }
      />
      {opened && (
        <Sheet open onOpenChange={() => setOpened(null)} title={KIND_LABELS[opened.kind]}>
          <EventFields event={opened} />
        </Sheet>
      )}
    </div>
  );
}
