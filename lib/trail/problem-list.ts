import type { TrailProblem } from './schemas';

const MAX_LISTED = 100;

type Kind = Exclude<TrailProblem['kind'], 'key'>;

const WORDS: Record<Kind, (events: string) => string> = {
  edited: (events) => `The recorded hash does not match ${events}.`,
  removed: (events) => `The trail lacks ${events}.`,
  inserted: (events) => `The chain has no place for ${events}.`,
  truncated: (events) => `The trail ends early, without ${events}.`,
  rewritten: (events) => `The chain differs from what was signed, starting within ${events}.`,
  erased: (events) => `Retention did not erase the missing payload of ${events}.`,
  checkpoint: (events) => `A checkpoint at ${events} was altered, or signed with another key.`,
};

/** Joins neighbours of one kind and stops listing at some point, so that a ruined trail gives a short report. */
export class ProblemList {
  readonly listed: TrailProblem[] = [];
  unlisted = 0;

  /** `witness` is a sentence on how it is known. Problems that have one are never joined. */
  add(kind: Kind, first: bigint | number, last = first, witness = ''): void {
    const to = Number(last);
    const before = witness ? undefined : this.listed.findLast((problem) => problem.kind === kind);
    const joined = before && (kind === 'checkpoint' || Number(first) <= (before.to ?? 0) + 1) ? before : undefined;
    const from = joined?.from ?? Number(first);
    const message = `${WORDS[kind](from === to ? `event ${from}` : `events ${from} to ${to}`)} ${witness}`.trim();
    if (joined) Object.assign(joined, { to, message });
    else if (this.listed.length < MAX_LISTED) this.listed.push({ kind, from, to, message });
    else this.unlisted++;
  }
}
