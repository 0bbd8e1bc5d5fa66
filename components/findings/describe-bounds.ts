import type { SeverityBounds } from '@/lib/audit/evaluate/severity-bounds';

export function describeBounds({ min, max }: SeverityBounds): string {
  if (min && max) return min === max ? `Always ${min}` : `From ${min} to ${max}`;
  if (min) return `At least ${min}`;
  return max ? `At most ${max}` : 'As the rule grades it';
}
