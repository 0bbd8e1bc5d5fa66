import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { STAGE_LABELS, type Stage } from '@/lib/inventory/stages';

const STAGE_TONES: Record<Stage, Tone> = {
  intake: 'neutral',
  sandbox: 'info',
  pilot: 'info',
  'limited-production': 'accent',
  production: 'success',
  suspended: 'danger',
  rejected: 'danger',
  retired: 'neutral',
};

export function StageBadge({ stage }: { stage: Stage }): ReactNode {
  return (
    <Badge tone={STAGE_TONES[stage]} className="rounded-full px-2">
      <span aria-hidden className="size-1.5 rounded-full bg-current" />
      {STAGE_LABELS[stage]}
    </Badge>
  );
}
