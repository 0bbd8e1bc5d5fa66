import type { z } from 'zod';
import { finderFor, problemWith } from '@/lib/audit/suites/poisoning/custom-pattern/compile';
import { locate } from '@/lib/audit/suites/poisoning/locate';
import { fieldError } from '@/lib/platform/errors';
import type { PatternTrial, patternTrialInputSchema } from './schemas';

/** Checks and matches as publishing and an audit would, and stores nothing. */
export function tryPattern({ text, ...expression }: z.output<typeof patternTrialInputSchema>): PatternTrial {
  const problem = problemWith(expression);
  if (problem) throw fieldError('expression', problem);
  return { match: locate(text, finderFor(expression)) };
}
