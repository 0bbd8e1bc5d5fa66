import type { ReactNode } from 'react';
import { SeverityBadge } from '@/components/status/severity-badge';
import { Badge } from '@/components/ui/badge';
import type { RuleView } from '@/lib/findings/schemas';

export function RuleBadges({ rule }: { rule: RuleView }): ReactNode {
  if (rule.removed) return <Badge>Removed</Badge>;
  return (
    <span className="flex flex-wrap items-center gap-1.5">
      {rule.bounds && <Badge tone="info">Changed by policy</Badge>}
      {rule.pattern ? <Badge tone="info">Pattern rule</Badge> : <span className="text-xs text-muted">Up to</span>}
      <SeverityBadge severity={rule.severity} />
    </span>
  );
}
