import { z } from 'zod';
import { severitySchema } from '@/lib/audit/model/severity';
import { stageSchema } from '@/lib/inventory/stages';
import { textField } from '@/lib/platform/fields';

export const MAX_QUERY_CHARS = 200;
/** A trigram index cannot answer for less, so findings, tools and packages are searched from this length. */
export const INDEXED_FROM_CHARS = 3;

export const searchQuerySchema = z.object({
  q: textField(MAX_QUERY_CHARS)
    .default('')
    .describe(
      `Plain text, or a whole id, or the start of a snapshot’s digest. Findings, tools and packages need ${INDEXED_FROM_CHARS} characters that are more than punctuation.`,
    ),
  limit: z.coerce.number<number>().int().min(1).max(20).default(5).describe('Of each kind.'),
});
export type SearchQuery = z.output<typeof searchQuerySchema>;

export const MATCH_KINDS = [
  'trace',
  'snapshot',
  'server',
  'request',
  'tool',
  'finding',
  'rule',
  'package',
  'person',
  'workload',
] as const;
export type MatchKind = (typeof MATCH_KINDS)[number];

export const matchSchema = z.object({
  kind: z.enum(MATCH_KINDS),
  title: z.string(),
  detail: z.string(),
  path: z.string().describe('Its page in the portal.'),
  stage: stageSchema.optional(),
  severity: severitySchema.optional(),
});
export type Match = z.infer<typeof matchSchema>;
export type Found = Omit<Match, 'kind'>;
