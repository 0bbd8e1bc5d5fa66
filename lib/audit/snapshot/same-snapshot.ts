import type { Snapshot } from '@/lib/audit/model/snapshot';

type Parts = Pick<Snapshot, 'parts'>;

/** The parts that both snapshots have, and that differ. */
export function changedParts(a: Parts, b: Parts): string[] {
  return Object.keys(a.parts).filter((part) => Object.hasOwn(b.parts, part) && a.parts[part] !== b.parts[part]);
}

/** Compares the parts that both have, so that a part added by a later release voids no approval. */
export function sameSnapshot(a: Parts, b: Parts): boolean {
  return changedParts(a, b).length === 0;
}
