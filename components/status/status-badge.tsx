import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';

export interface StatusLook {
  label: string;
  tone: Tone;
  icon: LucideIcon;
  spins?: boolean;
}

export function StatusBadge({ look: { label, tone, icon: Icon, spins } }: { look: StatusLook }): ReactNode {
  return (
    <Badge tone={tone}>
      <Icon aria-hidden className={spins ? 'animate-spin' : undefined} />
      {label}
    </Badge>
  );
}
