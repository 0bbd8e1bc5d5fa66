import { z } from 'zod';
import { idField, reasonField, refSchema, timeField } from '@/lib/platform/fields';
import { byKind, MAX_DAYS, RETAINED } from './kinds';

export const periodsSchema = z.strictObject(
  byKind((kind) => {
    const { minDays } = RETAINED[kind];
    const range = `Give a whole number of days from ${minDays} to ${MAX_DAYS}, or null for ever.`;
    return z.number(range).int(range).min(minDays, range).max(MAX_DAYS, range).nullable();
  }),
);
export type Periods = z.infer<typeof periodsSchema>;

export const retentionSchema = z.object({
  chosen: z.boolean().describe('Until an admin has saved periods, only runs are folded.'),
  days: periodsSchema.describe('The periods in force. Null is for ever.'),
});
export type RetentionView = z.infer<typeof retentionSchema>;
export const retentionInputSchema = z.strictObject({ days: periodsSchema });

export const holdSchema = z.object({
  id: z.string(),
  server: refSchema.nullable().describe('Null for everything.'),
  reason: z.string(),
  placedByName: z.string(),
  placedAt: timeField,
  releasedByName: z.string().nullable(),
  releaseReason: z.string().nullable(),
  releasedAt: timeField.nullable(),
});
export type HoldView = z.infer<typeof holdSchema>;

export const newHoldSchema = z.strictObject({
  serverId: idField.nullable().default(null).describe('Null or left out for everything.'),
  reason: reasonField,
});
export const releaseSchema = z.strictObject({ reason: reasonField });

export const runDaySchema = z.object({
  id: z.string(),
  day: z.iso.date().describe('In UTC.'),
  revision: z.object({ id: z.string(), number: z.number() }),
  complete: z.number(),
  incomplete: z.number(),
  superseded: z.number(),
  failing: z.number().describe('Runs in which a rule failed.'),
  problem: z.string().nullable().describe('Of its last incomplete run.'),
});
export type RunDayView = z.infer<typeof runDaySchema>;
