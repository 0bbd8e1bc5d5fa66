'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { Printer } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { OwnerFilter, StageFilter } from '@/components/lists/filters';
import { choicesParam, idsParam } from '@/components/lists/list-params';
import { Notices } from '@/components/posture/notices';
import { SignalCard } from '@/components/posture/signal-card';
import { SIGNAL_IDS, stagesInWords } from '@/components/posture/signals';
import { Loaded } from '@/components/ui/loaded';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { cn } from '@/components/ui/cn';
import { countOf } from '@/components/ui/format';
import { PageHeader } from '@/components/ui/page-header';
import { STAGE_CHOICES, STAGE_LABELS } from '@/lib/inventory/stages';
import type { PostureReport } from '@/lib/posture/schemas';
import { PeriodPicker } from './period-picker';
import { formatDay } from './periods';
import { OwaspTable, SignalsTable } from './tables';

const PARAMS = {
  from: parseAsString.withDefault(''),
  to: parseAsString.withDefault(''),
  stage: choicesParam(STAGE_CHOICES),
  ownerId: idsParam,
};

function Report({ report, ownersChosen }: { report: PostureReport; ownersChosen: number }): ReactNode {
  const { from, to, asOf, madeAt, stages, scheduler, coverage } = report;
  const isCurrent = madeAt.startsWith(to);
  const when = `on ${formatDay(asOf ?? to)}`;
  const heading = isCurrent ? `Today, ${formatDay(to)}` : `At the end of ${formatDay(asOf ?? to)}`;
  return (
    <>
      <div>
        <p className="text-lg font-semibold">
          {formatDay(from)} to {formatDay(to)}
        </p>
        <p className="text-[13px] text-muted">
          {countOf(coverage.servers, 'server')} in {stagesInWords(stages)}
          {ownersChosen > 0 && `, of ${countOf(ownersChosen, 'chosen owner')}`}. Days are in UTC. Made on{' '}
          {formatDay(madeAt)} at {madeAt.slice(11, 16)} UTC.
        </p>
      </div>
      <Notices posture={report} />
      {asOf !== to && (
        <Callout tone="warning" title={asOf ? `The record ends on ${formatDay(asOf)}` : 'Nothing is on record'}>
          Posture is recorded on days when Gatehouse runs and has servers to audit.
          {asOf ? ' The figures are from the last such day in the period.' : ' This period has no such day.'}
        </Callout>
      )}
      <div className="grid gap-4 sm:grid-cols-2 xl:not-print:grid-cols-4 print:grid-cols-2">
        {SIGNAL_IDS.map((id) => (
          <SignalCard
            key={id}
            printable
            signal={id}
            posture={report}
            stale={isCurrent && !scheduler.running}
            when={id === 'mttrHours' ? 'over the period' : when}
          />
        ))}
      </div>
      <SignalsTable
        title="By stage"
        note="A server counts under the stage that it had on the day, and a repair under the stage of its time."
        first="Stage"
        when={heading}
        rows={report.byStage.map((row) => ({ ...row, key: row.stage, name: STAGE_LABELS[row.stage] }))}
      />
      <OwaspTable rows={report.byOwasp} today={formatDay(madeAt)} />
      <SignalsTable
        title="By owner"
        note="Most critical findings first, then most targets missed."
        first="Owner"
        when={heading}
        rows={report.byOwner.map((row) => ({ ...row, key: row.owner?.id ?? '', name: row.owner?.name ?? 'No owner' }))}
      />
      <p className="break-inside-avoid text-xs text-muted">
        A triangle marks a figure that is off target, and dashed lines are targets. Pass rate is the share of checks
        that passed; read it with coverage, the share of servers that were audited on time. Repairs and MTTR, the mean
        time to repair, count critical and high findings. Accepted risks and false positives are not open findings.
      </p>
    </>
  );
}

export function ReportView(): ReactNode {
  const [params, setParams] = useQueryStates(PARAMS);
  const [opened] = useState(() => new Date());
  const query = useApi('GET /posture-report', { query: params }, { placeholderData: keepPreviousData });
  const report = query.isPlaceholderData ? undefined : query.data;
  const period = { from: report?.from ?? params.from, to: report?.to ?? params.to };

  return (
    <div className="space-y-6 print:space-y-4 print:[&_nav]:hidden">
      <PageHeader
        title="Posture report"
        breadcrumb={[{ label: 'Posture', href: '/posture' }]}
        actions={
          <Button
            variant="primary"
            className="print:hidden"
            disabledReason={!report && 'There is no report to print yet.'}
            onClick={() => window.print()}
          >
            <Printer aria-hidden />
            Print
          </Button>
        }
      />
      <div className="flex flex-wrap items-end gap-x-6 gap-y-2 print:hidden">
        <PeriodPicker
          period={period}
          today={query.data ? new Date(query.data.madeAt) : opened}
          onChange={(next) => void setParams(next)}
        />
        <div className="flex flex-wrap gap-2">
          <StageFilter selected={params.stage} onChange={(stage) => void setParams({ stage })} />
          <OwnerFilter selected={params.ownerId} onChange={(ownerId) => void setParams({ ownerId })} />
        </div>
      </div>
      <div
        aria-busy={query.isPlaceholderData}
        className={cn('space-y-6 print:space-y-4', query.isPlaceholderData && 'opacity-60')}
      >
        <Loaded query={query}>{(data) => <Report report={data} ownersChosen={params.ownerId.length} />}</Loaded>
      </div>
    </div>
  );
}
