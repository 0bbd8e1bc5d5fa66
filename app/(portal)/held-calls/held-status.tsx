import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { HeldStatus } from '@/lib/gateway/held/schemas';

const LOOKS: Record<HeldStatus, { label: string; tone: Tone }> = {
  waiting: { label: 'Waiting', tone: 'info' },
  approved: { label: 'Approved', tone: 'success' },
  used: { label: 'Approved and made', tone: 'success' },
  declined: { label: 'Declined', tone: 'danger' },
  expired: { label: 'Expired', tone: 'neutral' },
};

export function HeldStatusBadge({ status }: { status: HeldStatus }): ReactNode {
  return <Badge tone={LOOKS[status].tone}>{LOOKS[status].label}</Badge>;
}
