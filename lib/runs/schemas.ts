import { z } from 'zod';
import { outcomeSchema, suiteSchema } from '@/lib/audit/model/rule';
import { idField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';

const runStatusSchema = z.enum(['queued', 'running', 'complete', 'incomplete', 'superseded']);
export type RunStatus = z.infer<typeof runStatusSchema>;
export const UNFINISHED: RunStatus[] = ['queued', 'running'];

const triggerSchema = z.enum(['schedule', 'manual', 'change']);
export type Trigger = z.infer<typeof triggerSchema>;

export const checkSchema = z.object({
  rule: z.string(),
  suite: suiteSchema,
  outcome: outcomeSchema,
  reason: z.string().nullable(),
});
export type Check = z.infer<typeof checkSchema>;

export const runSchema = z.object({
  id: z.string(),
  revision: z.object({ id: z.string(), number: z.number() }),
  trigger: triggerSchema,
  status: runStatusSchema,
  step: z.string().nullable().describe('What a running audit is doing now.'),
  problem: z.string().nullable().describe('Why it is incomplete, and the fix.'),
  problemCode: z.string().nullable(),
  snapshotDigest: z.string().nullable(),
  checks: z.array(checkSchema),
  createdAt: timeField,
  startedAt: timeField.nullable(),
  finishedAt: timeField.nullable(),
});
export type RunView = z.infer<typeof runSchema>;

export const runQuerySchema = pageQuerySchema.extend({ revisionId: idField.optional() });

export const auditJobSchema = z.object({ runId: z.string() });
