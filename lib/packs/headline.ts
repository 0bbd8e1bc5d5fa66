import { stageName } from '@/lib/inventory/stages';
import type { PackDecision } from './contents';

export const SAMPLE_NOTICE = 'Sample data from the Gatehouse demo. This is no real decision.';

export function headlineOf({ kind, stage }: Pick<PackDecision, 'kind' | 'stage'>): string {
  const place = stageName(stage ?? '');
  return {
    promotion: `Approved for ${place}`,
    're-approval': `Re-approved for ${place}`,
    adoption: `Adopted into ${place}`,
    rollback: `Rolled back, approved for ${place}`,
    server: 'Server rejected',
    candidate: 'Candidate rejected',
  }[kind];
}
