import { CircleCheck, CircleDashed, CircleMinus, CircleX, Clock, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RowStatus } from '@/lib/approvals/table/schemas';
import { StatusBadge, type StatusLook } from './status-badge';

const LOOKS: Record<RowStatus, StatusLook> = {
  met: { label: 'Met', tone: 'success', icon: CircleCheck },
  'met-by-exception': { label: 'Met by exception', tone: 'info', icon: ShieldAlert },
  'not-met': { label: 'Not met', tone: 'danger', icon: CircleX },
  missing: { label: 'Missing', tone: 'warning', icon: CircleDashed },
  stale: { label: 'Stale', tone: 'warning', icon: Clock },
  'not-applicable': { label: 'Not applicable', tone: 'neutral', icon: CircleMinus },
};

export function RowStatusBadge({ status }: { status: RowStatus }): ReactNode {
  return <StatusBadge look={LOOKS[status]} />;
}
