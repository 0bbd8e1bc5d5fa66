interface Retained {
  label: string;
  noun: string;
  /** What happens when the period is over, and what is spared. */
  effect: string;
  suggestedDays: number;
  minDays: number;
}

/** In the order in which they are swept: a folded run no longer refers to its snapshot. The keys are stored. */
export const RETAINED = {
  runs: {
    label: 'Audit runs',
    noun: 'audit run',
    effect: 'Folded into one line a day. Each revision’s last run stays.',
    suggestedDays: 30,
    minDays: 2,
  },
  runOutput: {
    label: 'Audit output',
    noun: 'audit output',
    effect: 'The content goes. The latest stays, and so does what an approval in force was given on.',
    suggestedDays: 365,
    minDays: 1,
  },
  uploads: {
    label: 'Uploaded evidence',
    noun: 'upload',
    effect: 'The content goes; title, hash and review stay. Not while an approval or a decision table uses it.',
    suggestedDays: 1095,
    minDays: 1,
  },
  calls: {
    label: 'Call log',
    noun: 'call event',
    effect: 'Deleted once every stream has them, but for the calls that a decision table counts.',
    suggestedDays: 365,
    minDays: 1,
  },
  trailPayloads: {
    label: 'Trail payloads',
    noun: 'trail payload',
    effect: 'Erased once every stream has them. Who did what, and when, stays in the chain.',
    suggestedDays: 2555,
    minDays: 30,
  },
  snapshots: {
    label: 'Unused snapshots',
    noun: 'unused record',
    effect: 'Snapshots, inspections and result sets that no revision, decision or run refers to are deleted.',
    suggestedDays: 365,
    minDays: 2,
  },
} as const satisfies Record<string, Retained>;

export type RetainedKind = keyof typeof RETAINED;
export const RETAINED_KINDS = Object.keys(RETAINED) as RetainedKind[];
export const MAX_DAYS = 36_500;

export function byKind<Value>(valueOf: (kind: RetainedKind) => Value): Record<RetainedKind, Value> {
  return Object.fromEntries(RETAINED_KINDS.map((kind) => [kind, valueOf(kind)])) as Record<RetainedKind, Value>;
}
