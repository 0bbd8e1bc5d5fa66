import { CircleCheck, CirclePause, CircleX, ShieldAlert, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '@/lib/approvals/table/schemas';
import { StatusBadge, type StatusLook } from './status-badge';

const LOOKS: Record<Verdict, StatusLook> = {
  approve: { label: 'Approve', tone: 'success', icon: CircleCheck },
  'approve-with-exceptions': { label: 'Approve with exceptions', tone: 'info', icon: ShieldAlert },
  hold: { label: 'Hold', tone: 'warning', icon: CirclePause },
  reject: { label: 'Reject', tone: 'danger', icon: CircleX },
  'roll-back': { label: 'Roll back', tone: 'danger', icon: Undo2 },
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return <StatusBadge look={LOOKS[verdict]} />;
}
