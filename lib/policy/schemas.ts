import { z } from 'zod';
import { severityBoundsSchema } from '@/lib/audit/evaluate/severity-bounds';
import { customPatternSchema, expressionSchema } from '@/lib/audit/model/custom-pattern';
import { serverKindSchema } from '@/lib/inventory/kinds';
import { deployedStageSchema } from '@/lib/inventory/stages';
import { riskTierSchema } from '@/lib/inventory/worksheet';
import { reasonField, timeField } from '@/lib/platform/fields';
import { rowIdSchema, ROWS, type RowId } from './rows';

const days = z.number().int().min(1).max(3650);
const approverCount = z.number().int().min(1).max(5);
const trackRecord = z.strictObject({ days: z.number().int().min(0).max(365), calls: z.number().int().min(0) });

const rowStagesSchema = z
  .partialRecord(rowIdSchema, z.union([deployedStageSchema, z.literal('never')]))
  .refine(
    (rows) => Object.entries(rows).every(([row, from]) => !ROWS[row as RowId].fixed || from === 'sandbox'),
    'The owner, audit and blockers rows apply from sandbox and cannot be moved.',
  )
  .describe('The first stage that needs a row, where it differs from the default.');

/** A field added later needs a default, so that stored versions keep opening. */
export const policySchema = z.strictObject({
  rows: rowStagesSchema,
  approvers: z.record(deployedStageSchema, approverCount),
  pilotRecord: trackRecord,
  limitedRecord: trackRecord,
  dueDays: z.strictObject({ critical: days, high: days, medium: days, low: days }),
  evidenceFreshDays: days,
  approvalDays: days,
  provisionalDays: days,
  holdDays: days,
  maxExceptionDays: days,
  overrides: z
    .array(
      z.strictObject({
        kinds: z.array(serverKindSchema).describe('Empty matches every kind.'),
        tiers: z.array(riskTierSchema).describe('Empty matches every tier. A server with no tier counts as high.'),
        rows: rowStagesSchema,
        approvers: z.partialRecord(deployedStageSchema, approverCount),
      }),
    )
    .max(50)
    .describe('Applied in order to the servers that match.'),
  patterns: z
    .array(customPatternSchema)
    .max(100, 'A policy holds up to 100 pattern rules. Join some with |.')
    .default([])
    .describe('The installation’s own pattern rules.'),
  severities: z
    .record(z.string().regex(/^[a-z0-9._-]{1,100}$/), severityBoundsSchema)
    .default({})
    .describe('Bounds on the severity of a built-in rule’s findings, by rule id.'),
  requireOutside: z
    .boolean()
    .default(false)
    .describe('Whether an audit is incomplete when an outside source, such as OSV, cannot be asked.'),
  autoSuspend: z
    .strictObject({ enabled: z.boolean(), perSweep: z.number().int().min(1).max(1000) })
    .default({ enabled: false, perSweep: 3 })
    .describe(
      'Whether a critical finding of certain confidence suspends a deployed server, and how many in one interval.',
    ),
});
export type Policy = z.infer<typeof policySchema>;

export const DEFAULT_POLICY: Policy = {
  rows: {},
  approvers: { sandbox: 1, pilot: 1, 'limited-production': 2, production: 2 },
  pilotRecord: { days: 7, calls: 100 },
  limitedRecord: { days: 14, calls: 100 },
  dueDays: { critical: 1, high: 7, medium: 30, low: 90 },
  evidenceFreshDays: 30,
  approvalDays: 90,
  provisionalDays: 30,
  holdDays: 30,
  maxExceptionDays: 365,
  overrides: [],
  patterns: [],
  severities: {},
  requireOutside: false,
  autoSuspend: { enabled: false, perSweep: 3 },
};

export const policyVersionSchema = z.object({
  version: z.number(),
  policy: policySchema,
  note: z.string(),
  authorName: z.string(),
  createdAt: timeField.nullable().describe('Null for the built-in first version.'),
});
export type PolicyVersion = z.infer<typeof policyVersionSchema>;

export const policyInputSchema = z.strictObject({
  policy: policySchema,
  note: reasonField,
  basedOn: z.number().int().describe('The version that was edited.'),
});

export const patternTrialInputSchema = expressionSchema.extend({
  text: z.string().max(10_000, 'Keep the sample to 10,000 characters.').describe('Read as one string of a catalogue.'),
});
export const patternTrialSchema = z.object({
  match: z
    .object({
      start: z.number(),
      end: z.number(),
      revealed: z.string().optional().describe('What the match reads as, if it was disguised.'),
    })
    .nullable()
    .describe('The first match, in UTF-16 offsets into the text.'),
});
export type PatternTrial = z.infer<typeof patternTrialSchema>;
