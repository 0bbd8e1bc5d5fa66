import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { EnforcementBadge } from '@/components/gateway/enforcement-badge';
import { SeverityBadge } from '@/components/status/severity-badge';
import { StageBadge } from '@/components/status/stage-badge';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import type { Column } from '@/components/ui/data-table';
import { Time } from '@/components/ui/time';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { EXPIRY_WARNING } from '@/lib/approvals/expiry-warning';
import type { ServerSummary } from '@/lib/inventory/schemas';
import { isAudited, isDeployed, stageName } from '@/lib/inventory/stages';
import { ServerLink } from './server-link';

function expiryMark({ stage, approvalExpiresAt }: ServerSummary): ReactNode {
  if (!approvalExpiresAt || !isDeployed(stage)) return null;
  const left = Date.parse(approvalExpiresAt) - Date.now();
  if (left <= 0) return <span className="font-medium text-danger">Approval expired</span>;
  return (
    left < EXPIRY_WARNING && (
      <span className="font-medium text-warning">
        Expires <Time value={approvalExpiresAt} />
      </span>
    )
  );
}

function stageCell(server: ServerSummary): ReactNode {
  const { stage, changed, hasCandidate, requestedStage, provisional } = server;
  return (
    <>
      <div className="flex flex-wrap gap-1 xl:flex-nowrap">
        <StageBadge stage={stage} />
        <EnforcementBadge server={server} />
      </div>
      <div className="mt-1 flex max-w-64 flex-wrap gap-x-2 text-xs text-muted empty:hidden">
        {changed && <span className="font-medium text-warning">Changed</span>}
        {hasCandidate && <span>Candidate</span>}
        {requestedStage && (
          <span>Requested {requestedStage === stage ? 're-approval' : stageName(requestedStage)}</span>
        )}
        {provisional && <span>Provisional</span>}
        {expiryMark(server)}
      </div>
    </>
  );
}

function findingsCell({ findings, toolCount }: ServerSummary): ReactNode {
  const present = SEVERITIES.filter((severity) => findings[severity] > 0);
  if (present.length === 0) return <span className="text-muted">{toolCount === null ? '—' : 'None'}</span>;
  return (
    <div className="flex max-w-48 flex-wrap gap-1">
      {present.map((severity) => (
        <SeverityBadge key={severity} severity={severity} count={findings[severity]} />
      ))}
    </div>
  );
}

function auditCell({ auditing, queued, lastRunAt, lastRunProblem, covered, stage }: ServerSummary): ReactNode {
  if (queued) return <Badge>Audit queued</Badge>;
  if (auditing) {
    return (
      <Badge tone="info">
        <LoaderCircle aria-hidden className="animate-spin" />
        Auditing
      </Badge>
    );
  }
  if (!lastRunAt) return <span className="whitespace-nowrap text-muted">Never audited</span>;
  const trouble = lastRunProblem ? 'Incomplete' : !covered && isAudited(stage) && 'Out of date';
  return (
    <div className="max-w-60" title={lastRunProblem ?? undefined}>
      <span className="whitespace-nowrap text-muted">
        {trouble && <span className="mr-1.5 font-medium text-warning">{trouble}</span>}
        <Time value={lastRunAt} />
      </span>
      {lastRunProblem && <ServerText truncate text={lastRunProblem} className="text-xs text-muted" />}
    </div>
  );
}

export const SERVER_COLUMNS: Column<ServerSummary>[] = [
  {
    key: 'name',
    header: 'Server',
    className: 'w-[24%]',
    cell: (server) => (
      <>
        <ServerLink server={server} />
        <ServerText truncate mono text={server.target} className="text-xs break-all text-muted" />
      </>
    ),
  },
  { key: 'stage', header: 'Stage', cell: stageCell },
  {
    key: 'owner',
    header: 'Owner',
    cell: ({ owner }) =>
      owner ? (
        <bdi className="block w-max max-w-36 wrap-anywhere">{owner.name}</bdi>
      ) : (
        <span className="whitespace-nowrap text-muted">No owner</span>
      ),
  },
  {
    key: 'tools',
    header: 'Tools',
    align: 'right',
    cell: ({ toolCount }) => toolCount ?? <span className="text-muted">—</span>,
  },
  { key: 'findings', header: 'Open findings', cell: findingsCell },
  { key: 'audit', header: 'Last audit', cell: auditCell },
];
