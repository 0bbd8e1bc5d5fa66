import type { Change } from '@/lib/audit/model/change';
import type { FindingEvidence } from '@/lib/audit/model/rule';
import { characterStart, shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';

const MAX_CHANGES = 300;
const MAX_TEXT = 240_000;
const MAX_SIDE = 8000;

function commonPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Cuts both sides to the same window, which opens a little before they part. */
function clip(change: Change, max: number): Change {
  const [before, after] = [change.before ?? '', change.after ?? ''];
  if (before.length <= max && after.length <= max) return change;
  const from = characterStart(before, Math.max(0, commonPrefix(before, after) - Math.floor(max / 4)));
  const cut = (side: string | null): string | null => side && shorten(from > 0 ? `…${side.slice(from)}` : side, max);
  return { ...change, before: cut(change.before), after: cut(change.after) };
}

/** Changes, given worst first, as evidence of bounded size. The snapshots keep the rest. */
export function boundChanges(all: readonly Change[]): FindingEvidence {
  const kept = all.slice(0, MAX_CHANGES);
  const share = Math.min(MAX_SIDE, Math.floor(MAX_TEXT / (2 * kept.length)));
  const changes = kept.map((change) => clip(change, share));
  if (all.every((change, index) => change === changes[index])) return { changes };
  // With the digest, a change beyond what is shown still ends any triage of this evidence.
  const facts = { Shown: `${kept.length} of ${all.length} changes, long texts cut`, 'Digest of all': digestOf(all) };
  return { changes, facts };
}
