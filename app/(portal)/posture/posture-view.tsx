'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import {
  OwnerFilter,
  ResetFilters,
  ServerFilter,
  SeverityFilter,
  StageFilter,
  SuiteFilter,
} from '@/components/lists/filters';
import { choicesParam, idsParam } from '@/components/lists/list-params';
import { Breakdowns } from '@/components/posture/breakdowns';
import { DrillDown } from '@/components/posture/drill-down';
import { Notices } from '@/components/posture/notices';
import { SignalCard } from '@/components/posture/signal-card';
import { SIGNAL_IDS, stagesInWords } from '@/components/posture/signals';
import { Callout } from '@/components/ui/callout';
import { ErrorState } from '@/components/ui/error-state';
import { countOf } from '@/components/ui/format';
import { Select } from '@/components/ui/select';
import { Skeleton } from '@/components/ui/skeleton';
import { SUITES } from '@/lib/audit/model/rule';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { STAGE_CHOICES } from '@/lib/inventory/stages';
import type { PostureQuery } from '@/lib/posture/schemas';

const PARAMS = {
  stage: choicesParam(STAGE_CHOICES),
  ownerId: idsParam,
  serverId: idsParam,
  suite: choicesParam(SUITES),
  severity: choicesParam(SEVERITIES),
  days: parseAsInteger.withDefault(30),
  signal: parseAsStringLiteral(SIGNAL_IDS),
  cursor: parseAsString,
};
const WINDOWS = [7, 30, 90, 365];
const NO_FILTERS = { stage: [], ownerId: [], serverId: [], suite: [], severity: [] };

function Filters({
  filter,
  onChange,
}: {
  filter: PostureQuery;
  onChange: (change: Partial<PostureQuery>) => void;
}): ReactNode {
  const { days, ...lists } = filter;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <StageFilter selected={filter.stage} onChange={(stage) => onChange({ stage })} />
      <OwnerFilter selected={filter.ownerId} onChange={(ownerId) => onChange({ ownerId })} />
      <ServerFilter selected={filter.serverId} onChange={(serverId) => onChange({ serverId })} />
      <SuiteFilter selected={filter.suite} onChange={(suite) => onChange({ suite })} />
      <SeverityFilter selected={filter.severity} onChange={(severity) => onChange({ severity })} />
      {Object.values(lists).some(({ length }) => length > 0) && <ResetFilters onReset={() => onChange(NO_FILTERS)} />}
      <Select
        aria-label="Window"
        className="sm:ml-auto"
        value={days}
        onChange={(event) => onChange({ days: Number(event.target.value) })}
      >
        {[...new Set([...WINDOWS, days])].map((window) => (
          <option key={window} value={window}>
            Last {countOf(window, 'day')}
          </option>
        ))}
      </Select>
    </div>
  );
}

export function PostureView(): ReactNode {
  const [{ signal, cursor, ...filter }, setParams] = useQueryStates(PARAMS);
  const {
    data: posture,
    error,
    refetch,
  } = useApi('GET /posture', { query: filter }, { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS });

  return (
    <div className="space-y-4">
      <Filters filter={filter} onChange={(change) => void setParams({ ...change, cursor: null })} />
      {error && !posture && <ErrorState message={error.message} onRetry={() => void refetch()} />}
      {error && posture && (
        <Callout tone="danger" title="These figures may be out of date">
          {error.message}
        </Callout>
      )}
      {posture && <Notices posture={posture} />}
      <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">
        {SIGNAL_IDS.map((id) =>
          posture ? (
            <SignalCard
              key={id}
              signal={id}
              posture={posture}
              stale={!posture.scheduler.running}
              chosen={id === signal}
              onChoose={() => void setParams({ signal: id === signal ? null : id, cursor: null })}
            />
          ) : (
            !error && <Skeleton key={id} className="h-68 rounded-lg" />
          ),
        )}
      </div>
      {posture && (
        <>
          <p className="text-xs text-muted">
            Counting {countOf(posture.coverage.servers, 'server')} in {stagesInWords(posture.stages)}. Dashed lines are
            targets. Choose a signal to list what is behind it.
          </p>
          {signal && (
            <DrillDown
              signal={signal}
              filter={{ ...filter, stage: posture.stages }}
              cursor={cursor}
              onCursorChange={(next) => void setParams({ cursor: next })}
            />
          )}
          <Breakdowns posture={posture} filter={filter} />
        </>
      )}
    </div>
  );
}
