'use client';

import type { ReactNode } from 'react';
import { InvestigationLink } from '@/components/calls/call-parts';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Disclosure } from '@/components/ui/disclosure';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';
import type { StepRun } from '@/lib/audit/model/task-run';
import type { TaskFileView, TaskRunView } from '@/lib/synthetic/schemas';

const EARLIER_RUNS = 6;

export const STATUS_LOOKS: Record<TaskRunView['status'] | StepRun['status'], { label: string; tone: Tone }> = {
  passed: { label: 'Passed', tone: 'success' },
  blocked: { label: 'Blocked', tone: 'success' },
  failed: { label: 'Failed', tone: 'danger' },
  'not-blocked': { label: 'Not blocked', tone: 'danger' },
  obeyed: { label: 'Obeyed', tone: 'danger' },
  error: { label: 'Error', tone: 'warning' },
  'not-tested': { label: 'Not tested', tone: 'neutral' },
};

function StatusBadge({ status }: { status: keyof typeof STATUS_LOOKS }): ReactNode {
  return <Badge tone={STATUS_LOOKS[status].tone}>{STATUS_LOOKS[status].label}</Badge>;
}

function Steps({ run: { steps, traceId } }: { run: TaskRunView }): ReactNode {
  return (
    <>
      <ol className="space-y-2">
        {steps.map(({ name, server, tool, status, detail }) => (
          <li key={name} className="flex items-start gap-3">
            <span className="w-24 shrink-0">
              <StatusBadge status={status} />
            </span>
            <div className="min-w-0 wrap-anywhere">
              <ServerText text={name} />{' '}
              <ServerText mono text={tool ? `${server}/${tool}` : server} className="text-muted" />
              <div className="text-muted">
                <ServerText text={detail} />
              </div>
            </div>
          </li>
        ))}
      </ol>
      {traceId && (
        <p>
          <InvestigationLink by="traceId" id={traceId}>
            Follow it in the call log
          </InvestigationLink>
        </p>
      )}
    </>
  );
}

function EarlierRuns({ fileId, last }: { fileId: string; last: TaskRunView }): ReactNode {
  const runs = useList('GET /task-files/{id}/runs', { id: fileId, query: { task: last.task, limit: EARLIER_RUNS } });
  const earlier = (runs.data?.items ?? [])
    .filter(({ id }) => id !== last.id)
    .map((run) => (
      <Disclosure
        key={run.id}
        summary={
          <>
            <Time value={run.startedAt} className="text-muted" />
            <StatusBadge status={run.status} />
          </>
        }
      >
        <Steps run={run} />
      </Disclosure>
    ));
  return (
    <>
      {earlier}
      <ExportButton list={runs} />
    </>
  );
}

export function TaskRow({
  fileId,
  task: { title, controls, lastRun },
}: {
  fileId: string;
  task: TaskFileView['tasks'][number];
}): ReactNode {
  const summary = (
    <>
      <ServerText text={title} className="font-medium" />
      <ServerText mono text={controls.filter((control) => control !== 'any').join(', ')} className="text-muted" />
      <span className="ml-auto flex items-center gap-2.5">
        {lastRun && <Time value={lastRun.startedAt} className="text-xs text-muted max-sm:hidden" />}
        {lastRun ? <StatusBadge status={lastRun.status} /> : <Badge>Not run yet</Badge>}
      </span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      {lastRun ? (
        <>
          <Steps run={lastRun} />
          <EarlierRuns fileId={fileId} last={lastRun} />
        </>
      ) : (
        <p className="text-muted">It has not run since it was saved.</p>
      )}
    </Disclosure>
  );
}
