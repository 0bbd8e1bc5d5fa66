import { z } from 'zod';

export const FINDING_STATUSES = ['open', 'acknowledged', 'accepted', 'false-positive', 'resolved'] as const;
export const findingStatusSchema = z.enum(FINDING_STATUSES);
export type FindingStatus = z.infer<typeof findingStatusSchema>;

export const resolutionSchema = z.enum(['repaired', 're-approved', 'rule-changed', 'context-changed', 'retired']);
export type Resolution = z.infer<typeof resolutionSchema>;

/** Awaiting a repair or a decision. */
export const OPEN_STATUSES: FindingStatus[] = ['open', 'acknowledged'];
/** Real and still there, so its rule counts as failed. */
export const STANDING_STATUSES: FindingStatus[] = [...OPEN_STATUSES, 'accepted'];

const TRANSITIONS = {
  acknowledge: { from: ['open'], to: 'acknowledged' },
  accept: { from: OPEN_STATUSES, to: 'accepted' },
  dismiss: { from: STANDING_STATUSES, to: 'false-positive' },
  /** Triage ends: it expired, was withdrawn, or covered evidence that has changed. */
  lapse: { from: ['acknowledged', 'accepted', 'false-positive'], to: 'open' },
  resolve: { from: [...STANDING_STATUSES, 'false-positive'], to: 'resolved' },
  recur: { from: ['resolved'], to: 'open' },
} satisfies Record<string, { from: FindingStatus[]; to: FindingStatus }>;

export type FindingMove = keyof typeof TRANSITIONS;
export const FINDING_MOVES = Object.keys(TRANSITIONS) as FindingMove[];

/** The status that a move leads to, or null when the move is not allowed. */
export function statusAfter(status: string, move: FindingMove): FindingStatus | null {
  const { from, to } = TRANSITIONS[move];
  return (from as string[]).includes(status) ? to : null;
}

export function isOpen(status: string): boolean {
  return (OPEN_STATUSES as string[]).includes(status);
}
