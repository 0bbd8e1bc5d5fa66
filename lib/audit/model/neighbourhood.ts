import type { Correction, Leg } from './capability';

/** A neighbour, with a few of the tools that make it matter. */
export interface Holder {
  server: string;
  tools: string[];
}

export interface NeighbourTool {
  server: string;
  tool: string;
}

/** `disguised` is the name that imitates, and `imitated` the plain one beside it. */
export const LIKENESSES = ['disguised', 'imitated', 'typo', 'same'] as const;
export type Likeness = (typeof LIKENESSES)[number];

/** To stand between the two names. */
export const LIKENESS_WORDS: Record<Likeness, string> = {
  disguised: 'is spelled to look like',
  imitated: 'is imitated by',
  typo: 'is one slip away from',
  same: 'has the same name as',
};

export interface Clash {
  tool: string;
  likeness: Likeness;
  other: NeighbourTool;
}

export interface Neighbours {
  /** The longest-standing neighbours at each step of a path. Empty where this server's paths have no use for them. */
  legs: Record<Leg, Holder[]>;
  /** Those seen to take a step in the sandbox. Absent unless, with this server's, they confirm a path. */
  proven?: Record<Leg, Holder[]>;
  clashes: Clash[];
  /** Their tools that this server's text names. */
  named: NeighbourTool[];
}

/** Only what bears on this server, so that its results stand while other servers come and go. */
export interface Neighbourhood {
  corrections: Correction[];
  /** Null when it shares no stage or client config. */
  neighbours: Neighbours | null;
}
