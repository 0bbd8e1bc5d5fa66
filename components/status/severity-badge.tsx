import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { Severity } from '@/lib/audit/model/severity';

export const SEVERITY_LOOKS: Record<Severity, { label: string; tone: Tone }> = {
  critical: { label: 'Critical', tone: 'critical' },
  high: { label: 'High', tone: 'serious' },
  medium: { label: 'Medium', tone: 'warning' },
  low: { label: 'Low', tone: 'info' },
  info: { label: 'Info', tone: 'neutral' },
};

export function SeverityBadge({ severity, count }: { severity: Severity; count?: number }): ReactNode {
  const { label, tone } = SEVERITY_LOOKS[severity];
  return <Badge tone={tone}>{count === undefined ? label : `${count.toLocaleString('en')} ${severity}`}</Badge>;
}
