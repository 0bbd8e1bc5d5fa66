import { z } from 'zod';
import { revisionChoiceSchema } from '@/lib/inventory/revision-choice';
import { fileSchema } from '@/lib/inventory/schemas';
import { listParam, requiredText, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { rowIdSchema, ROWS } from '@/lib/policy/rows';

const evidenceKindSchema = z.enum(['upload', 'statement', 'run']);
const evidenceStatusSchema = z.enum(['pending', 'accepted', 'declined']);

export const evidenceSchema = z.object({
  id: z.string(),
  kind: evidenceKindSchema,
  rows: z.array(rowIdSchema),
  title: z.string(),
  filename: z.string(),
  size: z.number(),
  hash: z.string(),
  calls: z.number().nullable(),
  snapshotDigest: z.string().nullable(),
  status: evidenceStatusSchema,
  addedById: z.string().nullable(),
  addedByName: z.string(),
  reviewedByName: z.string().nullable(),
  reviewNote: z.string(),
  createdAt: timeField,
  reviewedAt: timeField.nullable(),
  removedAt: timeField.nullable().describe('When retention removed its content.'),
});
export type EvidenceView = z.infer<typeof evidenceSchema>;

export const MAX_TEXT_KIB = 256;
export const evidenceTextSchema = evidenceSchema.extend({
  text: z.string().nullable().describe(`Its content, if that is UTF-8 text of at most ${MAX_TEXT_KIB} KiB.`),
});

export const evidenceQuerySchema = pageQuerySchema.extend({ kind: listParam(evidenceKindSchema) });

export const evidenceInputSchema = z.strictObject({
  title: requiredText(200),
  rows: z
    .array(rowIdSchema.refine((row) => Boolean(ROWS[row].evidence), 'Evidence cannot meet this row.'))
    .max(20)
    .describe('The table rows that it speaks to.'),
  revision: revisionChoiceSchema.default('live'),
  snapshotDigest: requiredText(100)
    .optional()
    .describe('The snapshot that it is about; refused if that is not the current one.'),
  file: fileSchema.optional().describe('Give this or `statement`.'),
  statement: requiredText(50_000).optional(),
  calls: z.number().int().min(0).max(2_000_000_000).optional().describe('For a call log: the calls that it shows.'),
});

export const evidenceReviewSchema = z.strictObject({
  status: evidenceStatusSchema.exclude(['pending']),
  note: textField(2000).default(''),
});
