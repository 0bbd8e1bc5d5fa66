import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';
import type { RequestStatus, RequestView } from '@/lib/approvals/schemas';
import { stageName } from '@/lib/inventory/stages';

const LOOKS: Record<RequestStatus, { label: string; tone: Tone }> = {
  open: { label: 'Awaiting review', tone: 'info' },
  approved: { label: 'Approved', tone: 'success' },
  'changes-requested': { label: 'Changes requested', tone: 'warning' },
  rejected: { label: 'Rejected', tone: 'danger' },
  withdrawn: { label: 'Withdrawn', tone: 'neutral' },
};

export function RequestSummary({ request }: { request: RequestView }): ReactNode {
  const { label, tone } = LOOKS[request.status];
  return (
    <div className="space-y-1.5 text-[13px]">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="min-w-0 wrap-anywhere">
          <bdi className="font-medium">{request.requestedBy?.name ?? 'Gatehouse'}</bdi> requested{' '}
          {request.kind === 're-approval' && 're-approval at '}
          {stageName(request.stage)}{' '}
          <span className="text-muted">
            <Time value={request.createdAt} />
          </span>
        </p>
        <Badge tone={tone}>{label}</Badge>
      </div>
      {request.note && <ServerText text={request.note} className="block text-muted" />}
      {request.decidedAt && (
        <div className="border-l-2 border-line-strong pl-3">
          <p className="text-xs text-muted">
            <bdi>{request.decidedByName ?? 'Gatehouse'}</bdi>, <Time value={request.decidedAt} />
          </p>
          {request.decisionNote && <ServerText text={request.decisionNote} />}
        </div>
      )}
    </div>
  );
}
