import type { Change } from '@/lib/audit/model/change';
import { bySeverity } from '@/lib/audit/model/severity';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { changedParts } from '@/lib/audit/snapshot/same-snapshot';

/** By the name of a snapshot's part: what changed in it. Each is called only when the part's hashes differ. */
export type PartDiffs = Record<string, (baseline: Snapshot, current: Snapshot) => Change[]>;

/** Worst first. */
export function diffParts(diffs: PartDiffs, baseline: Snapshot, current: Snapshot): Change[] {
  const changed = changedParts(baseline, current);
  return Object.entries(diffs)
    .flatMap(([part, diff]) => (changed.includes(part) ? diff(baseline, current) : []))
    .sort(bySeverity);
}
