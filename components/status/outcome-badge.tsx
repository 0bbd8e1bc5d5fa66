import { CircleCheck, CircleDashed, CircleMinus, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outcome } from '@/lib/audit/model/rule';
import { StatusBadge, type StatusLook } from './status-badge';

const LOOKS: Record<Outcome, StatusLook> = {
  pass: { label: 'Pass', tone: 'success', icon: CircleCheck },
  fail: { label: 'Fail', tone: 'danger', icon: CircleX },
  'not-applicable': { label: 'Not applicable', tone: 'neutral', icon: CircleMinus },
  skipped: { label: 'Skipped', tone: 'warning', icon: CircleDashed },
  error: { label: 'Error', tone: 'serious', icon: TriangleAlert },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  return <StatusBadge look={LOOKS[outcome]} />;
}
