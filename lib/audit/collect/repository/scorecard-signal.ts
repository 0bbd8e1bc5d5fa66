import { z } from 'zod';
import type { Signal } from '@/lib/audit/model/repository';
import type { JsonService } from './json-service';
import { no, untold, yes } from './signals';

const GOOD_SCORE = 5;
const resultSchema = z.object({
  score: z.number().max(10),
  checks: z.array(z.object({ name: z.string().max(60), score: z.number() })).nullish(),
});

export async function askScorecard(scorecard: JsonService, fullName: string): Promise<Signal> {
  const result = await scorecard.get(`/projects/github.com/${fullName}`, resultSchema);
  // -1 is Scorecard's word for "inconclusive".
  if (!result || result.score < 0) return untold('Scorecard has no score for it.');
  const scored = `Scorecard gives it ${result.score} of 10.`;
  if (result.score >= GOOD_SCORE) return yes(scored);
  const failed = (result.checks ?? []).filter(({ score }) => score === 0).map(({ name }) => name);
  return no(failed.length > 0 ? `${scored} It scores 0 for ${failed.sort().slice(0, 20).join(', ')}.` : scored);
}
