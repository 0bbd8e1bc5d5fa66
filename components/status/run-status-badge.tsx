import { CircleCheck, CircleSlash, Clock, LoaderCircle, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunStatus } from '@/lib/runs/schemas';
import { StatusBadge, type StatusLook } from './status-badge';

const LOOKS: Record<RunStatus, StatusLook> = {
  queued: { label: 'Queued', tone: 'neutral', icon: Clock },
  running: { label: 'Running', tone: 'info', icon: LoaderCircle, spins: true },
  complete: { label: 'Complete', tone: 'success', icon: CircleCheck },
  incomplete: { label: 'Incomplete', tone: 'warning', icon: TriangleAlert },
  superseded: { label: 'Superseded', tone: 'neutral', icon: CircleSlash },
};

export function RunStatusBadge({ status }: { status: RunStatus }): ReactNode {
  return <StatusBadge look={LOOKS[status]} />;
}
