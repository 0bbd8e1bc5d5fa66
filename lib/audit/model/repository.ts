import { z } from 'zod';

const signalSchema = z.object({
  answer: z.enum(['yes', 'no', 'unknown']),
  detail: z.string(),
  /** Unknown because it could not be looked up, and not because there is nothing to judge by. */
  unchecked: z.boolean().optional(),
});
export type Signal = z.infer<typeof signalSchema>;

/** For each, "yes" is the good answer. */
export const SIGNAL_TITLES = {
  exists: 'Repository exists',
  holdsPackage: 'Repository holds this package',
  sameOwner: 'Same owner as the package names',
  notArchived: 'Not archived',
  securityPolicy: 'Security policy',
  releases: 'Release history',
  issues: 'Issue activity',
  securityFixes: 'Answers to security reports',
  protectedBranch: 'Protected default branch',
  reproducible: 'Reproducible release',
  scorecard: 'OpenSSF Scorecard',
} as const;
export type SignalName = keyof typeof SIGNAL_TITLES;
export const SIGNAL_NAMES = Object.keys(SIGNAL_TITLES) as SignalName[];

export const repositorySchema = z.object({
  url: z.string(),
  /** A signal is absent when its source is turned off. */
  signals: z.partialRecord(z.enum(SIGNAL_NAMES), signalSchema),
  /** The titles of the sources that were not asked. */
  turnedOff: z.array(z.string()),
});
export type Repository = z.infer<typeof repositorySchema>;
