'use client';

import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useList } from '@/components/lists/use-list';
import { CheckList, summarizeChecks } from '@/components/servers/check-list';
import { Disclosure } from '@/components/ui/disclosure';
import { PagedCard } from '@/components/lists/paged-card';
import { pollInterval, useServer } from '@/components/servers/server-context';
import { useCursor } from '@/components/lists/use-cursor';
import { RunStatusBadge } from '@/components/status/run-status-badge';
import { ServerText } from '@/components/text/server-text';
import { Callout } from '@/components/ui/callout';
import { Digest } from '@/components/ui/digest';
import { formatDuration } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import type { RunView, Trigger } from '@/lib/runs/schemas';
import { RunDays } from './run-days';

const TRIGGERS: Record<Trigger, string> = { schedule: 'Scheduled', manual: 'On demand', change: 'After a change' };

function Run({ run }: { run: RunView }): ReactNode {
  const { startedAt, finishedAt, problem, checks } = run;
  return (
    <Disclosure
      summary={
        <>
          <span className="w-28">
            <RunStatusBadge status={run.status} />
          </span>
          <span className="w-44">
            <Time value={run.createdAt} format="local" />
          </span>
          <span className="w-44 text-muted">
            {TRIGGERS[run.trigger]}, revision {run.revision.number}
          </span>
          <span className="w-14 text-muted tabular-nums">
            {startedAt && finishedAt && formatDuration(Date.parse(finishedAt) - Date.parse(startedAt))}
          </span>
          <ServerText
            truncate
            className="min-w-0 flex-1 basis-48"
            text={problem ?? (summarizeChecks(checks) || run.step) ?? ''}
          />
        </>
      }
    >
      {problem && (
        <Callout tone="warning">
          <ServerText text={problem} />
        </Callout>
      )}
      {run.snapshotDigest && (
        <div className="flex items-center gap-2 text-muted">
          Snapshot <Digest value={run.snapshotDigest} />
        </div>
      )}
      {checks.length > 0 ? (
        <CheckList checks={checks} />
      ) : (
        <p className="text-muted">
          {run.status === 'superseded' ? 'A newer audit took its place.' : 'It has no results.'}
        </p>
      )}
    </Disclosure>
  );
}

export function AuditsTab(): ReactNode {
  const { server, revision } = useServer();
  const { query, pager } = useCursor();
  const revisionId = server.candidate ? revision.id : undefined;
  const runs = useList(
    'GET /servers/{id}/runs',
    { id: server.id, query: { ...query, revisionId } },
    { placeholderData: keepPreviousData, refetchInterval: pollInterval(server) },
  );
  return (
    <div className="space-y-5">
      <PagedCard
        title="Audits"
        description="Audits run on a schedule, on demand and when the record changes."
        noun="audit"
        query={runs}
        pager={pager}
        empty="No audit has run yet."
        render={(run) => <Run run={run} />}
      />
      <RunDays id={server.id} revisionId={revisionId} />
    </div>
  );
}
