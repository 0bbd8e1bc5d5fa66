import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useList } from '@/components/lists/use-list';
import { PagedCard } from '@/components/lists/paged-card';
import { useCursor } from '@/components/lists/use-cursor';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { countOf } from '@/components/ui/format';
import type { RunDayView } from '@/lib/retention/schemas';

function Day({ day, revision, complete, incomplete, superseded, failing, problem }: RunDayView): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-[13px]">
      <span className="w-28 tabular-nums">{day}</span>
      <span className="w-44 text-muted">
        {countOf(complete + incomplete + superseded, 'audit')}, revision {revision.number}
      </span>
      {complete > 0 && <Badge tone="success">{complete} complete</Badge>}
      {incomplete > 0 && <Badge tone="warning">{incomplete} incomplete</Badge>}
      {superseded > 0 && <Badge>{superseded} superseded</Badge>}
      {failing > 0 && <Badge tone="danger">{failing} with a failed check</Badge>}
      {problem && <ServerText truncate className="min-w-0 flex-1 basis-48" text={problem} />}
    </div>
  );
}

export function RunDays({ id, revisionId }: { id: string; revisionId?: string }): ReactNode {
  const { query, pager } = useCursor('dayCursor');
  const input = { id, query: { ...query, revisionId } };
  const days = useList('GET /servers/{id}/run-days', input, { placeholderData: keepPreviousData });
  if (days.isPending || days.data?.total === 0) return null;
  return (
    <PagedCard
      title="Earlier audits"
      description="Retention folds older audits into one line for each UTC day."
      noun="day"
      query={days}
      pager={pager}
      empty="There are no earlier days."
      render={(day) => <Day {...day} />}
    />
  );
}
