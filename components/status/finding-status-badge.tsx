import { CircleCheck, CircleDot, CircleSlash, Eye, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingStatus } from '@/lib/findings/lifecycle';
import { StatusBadge, type StatusLook } from './status-badge';

export const FINDING_STATUS_LOOKS: Record<FindingStatus, StatusLook> = {
  open: { label: 'Open', tone: 'accent', icon: CircleDot },
  acknowledged: { label: 'Acknowledged', tone: 'info', icon: Eye },
  accepted: { label: 'Accepted', tone: 'warning', icon: ShieldAlert },
  'false-positive': { label: 'False positive', tone: 'neutral', icon: CircleSlash },
  resolved: { label: 'Resolved', tone: 'success', icon: CircleCheck },
};

export function FindingStatusBadge({ status }: { status: FindingStatus }): ReactNode {
  return <StatusBadge look={FINDING_STATUS_LOOKS[status]} />;
}
