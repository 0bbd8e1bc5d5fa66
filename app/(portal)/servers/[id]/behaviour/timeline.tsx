'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { useCursor } from '@/components/lists/use-cursor';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Pager } from '@/components/ui/pager';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Options, Select } from '@/components/ui/select';
import { shorten } from '@/lib/audit/text/shorten';
import { StepRow } from './step-row';
import { useTimeline, type TimelineFilters } from './use-timeline';

const KINDS: Record<TimelineFilters['kind'], string> = {
  all: 'All',
  active: 'Did something',
  process: 'Processes',
  file: 'Files',
  network: 'Network',
  decoy: 'Decoys',
  finding: 'Findings',
};
const PHASES = { install: 'Install', 'start-up': 'Start-up' } as const;
const TOOL = 'tool:';

function Toolbar({ tools, counts }: { tools: string[]; counts?: Record<string, number> }): ReactNode {
  const { filters, narrow } = useTimeline();
  const { tool, phase, kind, finding } = filters;
  const choose = (value: string): void =>
    narrow({
      tool: value.startsWith(TOOL) ? value.slice(TOOL.length) : null,
      phase: value in PHASES ? (value as keyof typeof PHASES) : null,
    });
  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2.5">
      <Select
        aria-label="Phase or tool"
        className="w-full sm:w-52"
        value={tool === null ? (phase ?? '') : TOOL + tool}
        onChange={(event) => choose(event.target.value)}
      >
        <option value="">Every phase and tool</option>
        <Options of={PHASES} />
        {[...new Set(tool === null ? tools : [...tools, tool])].map((name) => (
          <option key={name} value={TOOL + name}>
            {shorten(name, 60)}
          </option>
        ))}
      </Select>
      <SegmentedControl
        label="Kind of step"
        value={kind}
        onValueChange={(chosen) => narrow({ kind: chosen })}
        options={(Object.keys(KINDS) as (keyof typeof KINDS)[]).map((value) => ({
          value,
          label: (
            <>
              {KINDS[value]}
              <span className="text-xs font-normal text-muted">{counts?.[value]?.toLocaleString('en')}</span>
            </>
          ),
        }))}
      />
      {finding && (
        <span className="flex items-center gap-2 text-[13px] text-muted">
          Only one finding’s steps
          <Button size="sm" onClick={() => narrow({ finding: null })}>
            Clear
          </Button>
        </span>
      )}
    </div>
  );
}

export function Timeline({ tools }: { tools: string[] }): ReactNode {
  const { server, choice } = useServer();
  const { filters, show } = useTimeline();
  const { tool, phase, kind, finding } = filters;
  const { query: paging, pager } = useCursor();
  const narrowed = {
    tool: tool ?? undefined,
    phase: phase ?? undefined,
    findingId: finding ?? undefined,
    kind: kind === 'all' ? undefined : kind,
  };
  const query = useList(
    'GET /servers/{id}/revisions/{revision}/steps',
    { id: server.id, revision: choice, query: { ...paging, ...narrowed } },
    { placeholderData: keepPreviousData },
  );
  const page = query.data;
  const loaded = page !== undefined;
  // The steps load after the page does, which is too late for the browser to follow a link's #part.
  useEffect(() => {
    if (loaded && window.location.hash === '#timeline') document.getElementById('timeline')?.scrollIntoView();
  }, [loaded]);

  return (
    <div id="timeline">
      <Card
        flush
        title="Timeline"
        description="Each install script, start-up and call in order, with what the server did meanwhile."
        actions={<ExportButton list={query} />}
      >
        <Toolbar tools={tools} counts={page?.facets.kind} />
        {page ? (
          <ol aria-label="Steps" className="divide-y">
            {page.items.map((step) => (
              <StepRow key={`${finding}:${step.id}`} step={step} defaultOpen={finding !== null && page.total === 1} />
            ))}
            {page.items.length === 0 && (
              <li className="space-y-3 px-4 py-8 text-center text-[13px] text-muted">
                <p>
                  {finding && kind === 'all'
                    ? 'This finding quotes no single step of the latest test.'
                    : kind === 'active'
                      ? 'No process, file or destination was seen in these steps.'
                      : 'No step matches.'}
                </p>
                <Button size="sm" onClick={() => show({})}>
                  Show every step
                </Button>
              </li>
            )}
          </ol>
        ) : (
          <div className="p-4">
            <Pending query={query} />
          </div>
        )}
        {page && (pager.cursor || page.nextCursor) && (
          <div className="border-t px-4 py-2">
            <Pager {...pager} total={page.total} nextCursor={page.nextCursor} noun="step" />
          </div>
        )}
      </Card>
    </div>
  );
}
