import type { FindingDraft } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/model/severity';
import { compareText } from '@/lib/audit/snapshot/json';
import { firstOfEach } from './sightings';

/** One finding for each subject: the worst, and among equals the first. */
export function worstOfEach(findings: readonly FindingDraft[]): FindingDraft[] {
  return firstOfEach(findings.toSorted(bySeverity), ({ subject }) => subject).sort((a, b) =>
    compareText(a.subject, b.subject),
  );
}
