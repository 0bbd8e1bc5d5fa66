import type { Change } from '@/lib/audit/model/change';
import { bySeverity } from '@/lib/audit/model/severity';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { changedParts } from '@/lib/audit/snapshot/same-snapshot';
import { CARD_DIFFS } from '../a2a/card-drift/diff-card';
import { ACCESS_DIFFS } from './access/diff-access';
import { CATALOGUE_DIFFS } from './catalogue/diff-catalogue';
import { changeOf, medium } from './change';
import type { PartDiffs } from './part-diffs';
import { SOURCE_DIFFS } from './source/diff-source';

const DIFFS: PartDiffs = { ...SOURCE_DIFFS, ...ACCESS_DIFFS, ...CATALOGUE_DIFFS, ...CARD_DIFFS };

/** A difference that cannot be shown must not pass for a harmless one. */
function unexplained(part: string, baseline: Snapshot, current: Snapshot): Change {
  const cutShort = part in CATALOGUE_DIFFS && !current.listing.complete;
  return changeOf({
    area: part in CATALOGUE_DIFFS ? 'tool' : 'controls',
    before: baseline.parts[part],
    after: current.parts[part],
    what: `The snapshots differ in their ${part}`,
    grades: [medium(cutShort ? 'the list was cut short, so what it lacks is unknown' : 'only the hashes can be shown')],
  });
}

/** Every difference between an approved snapshot and a newer one, worst first. Empty only for the same snapshot. */
export function diffSnapshots(baseline: Snapshot, current: Snapshot): Change[] {
  const changed = changedParts(baseline, current);
  // An agent's tools are its card's skills, and are shown once.
  return changed
    .filter((part) => part !== 'tools' || !changed.includes('card'))
    .sort()
    .flatMap((part) => {
      const changes = Object.hasOwn(DIFFS, part) ? (DIFFS[part]?.(baseline, current) ?? []) : [];
      return changes.length > 0 ? changes : [unexplained(part, baseline, current)];
    })
    .sort(bySeverity);
}
