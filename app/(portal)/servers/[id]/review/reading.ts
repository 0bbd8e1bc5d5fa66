import type { Decision } from '@/lib/approvals/schemas';

/** The table on a person's screen. */
export interface Reading {
  decision: Decision;
  /** A newer table exists that they have not asked to see. */
  outdated: boolean;
  /** When their last successful action was sent, as far as this reading has taken it in. */
  actedAt: number;
}

/**
 * Approvals and sign-offs quote the table on screen, so a table with another basis replaces it only when the person's
 * own action brought that about. Returns the same object when there is nothing to change.
 */
export function advance(reading: Reading | null, latest: Decision, actedAt: number): Reading {
  if (!reading) return { decision: latest, outdated: false, actedAt };
  const { decision, outdated } = reading;
  const sameSnapshot = decision.snapshotDigest === latest.snapshotDigest;
  const sameAnswers = JSON.stringify(decision.answers) === JSON.stringify(latest.answers);
  // No action on a table changes its revision's tools or the owner's answers, so that is always someone else's doing.
  const theirOwn =
    actedAt > reading.actedAt &&
    !outdated &&
    ((sameSnapshot && sameAnswers) || decision.revisionId !== latest.revisionId);
  const follows = decision.snapshotDigest === null || theirOwn || (sameSnapshot && decision.basis === latest.basis);
  const next = {
    decision: follows ? latest : decision,
    outdated: !follows,
    actedAt: Math.max(actedAt, reading.actedAt),
  };
  return next.decision === decision && next.outdated === outdated && next.actedAt === reading.actedAt ? reading : next;
}
