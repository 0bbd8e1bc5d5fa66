import type { Footprint } from '@/lib/audit/model/behaviour';

/** What decisions need to know of a revision's stored behaviour. */
export interface BehaviourSummary {
  /** Over what it did, without the text that may differ between tests. */
  digest: string;
  snapshotDigest: string | null;
  observedAt: string;
  calls: number;
  tools: number;
  partlyProbed: number;
  untested: number;
  /** The first few. */
  untestedNames: string[];
  footprint: Footprint;
}

export interface Summarised {
  behaviourSummary: string | null;
  snapshot: { digest: string } | null;
}

export function summaryOf({ behaviourSummary }: Pick<Summarised, 'behaviourSummary'>): BehaviourSummary | null {
  return behaviourSummary === null ? null : JSON.parse(behaviourSummary);
}

/** Null when the last test was of another snapshot than the one that the revision has now. */
export function currentSummaryOf(revision: Summarised): BehaviourSummary | null {
  const summary = summaryOf(revision);
  return summary && summary.snapshotDigest === revision.snapshot?.digest ? summary : null;
}
