import type { ReactNode } from 'react';
import { suiteLabel } from '@/components/lists/filters';
import { ServerLink } from '@/components/lists/server-link';
import { FindingStatusBadge } from '@/components/status/finding-status-badge';
import { SeverityBadge } from '@/components/status/severity-badge';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import type { Column } from '@/components/ui/data-table';
import { Time } from '@/components/ui/time';
import { isOpen } from '@/lib/findings/lifecycle';
import type { FindingSummary } from '@/lib/findings/schemas';

export function RevisionBadge({ revision }: Pick<FindingSummary, 'revision'>): ReactNode {
  if (revision === 'live') return null;
  return revision === 'candidate' ? <Badge tone="info">Candidate</Badge> : <Badge>Earlier revision</Badge>;
}

export const FINDING_COLUMNS: Column<FindingSummary>[] = [
  { key: 'severity', header: 'Severity', className: 'w-20', cell: (row) => <SeverityBadge severity={row.severity} /> },
  {
    key: 'finding',
    header: 'Finding',
    className: 'w-1/2 max-sm:min-w-52!',
    cell: (row) => (
      <>
        <span className="font-medium">{row.title}</span> <RevisionBadge revision={row.revision} />
        <ServerText truncate text={row.message} className="text-xs text-muted" />
        <ServerText truncate text={row.server.name} className="text-xs sm:hidden" />
      </>
    ),
  },
  { key: 'server', header: 'Server', className: 'max-sm:hidden', cell: (row) => <ServerLink server={row.server} /> },
  { key: 'suite', header: 'Suite', className: 'max-2xl:hidden', cell: (row) => suiteLabel(row.suite) },
  { key: 'status', header: 'Status', cell: (row) => <FindingStatusBadge status={row.status} /> },
  {
    key: 'opened',
    header: 'Opened',
    className: 'max-xl:hidden',
    cell: (row) => <Time value={row.openedAt} className="text-muted" />,
  },
  {
    key: 'due',
    header: 'Due',
    cell: ({ dueAt, status, overdue }) => {
      if (!dueAt || !isOpen(status)) return <span className="text-muted">—</span>;
      if (!overdue) return <Time value={dueAt} className="text-muted" />;
      return (
        <span className="text-danger">
          <span className="block font-medium">Overdue</span>
          <Time value={dueAt} className="text-xs" />
        </span>
      );
    },
  },
];
