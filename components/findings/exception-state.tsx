import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';
import type { ExceptionEnd, ExceptionView } from '@/lib/findings/schemas';

const ENDS: Record<ExceptionEnd, string> = {
  expired: 'Expired',
  'evidence-changed': 'Evidence changed',
  revoked: 'Revoked',
  'finding-closed': 'Finding closed',
};

export function ExceptionState({
  exception: { endCause, endedAt, expiresAt },
}: {
  exception: ExceptionView;
}): ReactNode {
  return (
    <span className="flex items-center gap-2 whitespace-nowrap">
      {endCause ? <Badge>{ENDS[endCause]}</Badge> : <Badge tone="warning">In force</Badge>}
      <span className="text-muted">
        {endedAt ? 'on' : 'until'} <Time value={endedAt ?? expiresAt} format="date" />
      </span>
    </span>
  );
}
