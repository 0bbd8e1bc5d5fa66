import { z } from 'zod';
import { refSchema } from '@/lib/platform/fields';
import { rowIdSchema } from '@/lib/policy/rows';
import { deployedStageSchema } from '@/lib/inventory/stages';

const rowStatusSchema = z.enum(['met', 'met-by-exception', 'not-met', 'missing', 'stale', 'not-applicable']);
export type RowStatus = z.infer<typeof rowStatusSchema>;

export const verdictSchema = z.enum(['approve', 'approve-with-exceptions', 'hold', 'reject', 'roll-back']);
export type Verdict = z.infer<typeof verdictSchema>;

/** Where the next step is taken. */
const nextActionSchema = z.enum([
  'record',
  'worksheet',
  'audit',
  'findings',
  'behaviour',
  'supply-chain',
  'test-setup',
  'access',
  'call-log',
  'tasks',
  'gateway',
  'evidence',
  'review-evidence',
  'sign-off',
  'wait',
]);
export type NextAction = z.infer<typeof nextActionSchema>;

export const tableRowSchema = z.object({
  id: rowIdSchema,
  title: z.string(),
  from: deployedStageSchema,
  status: rowStatusSchema,
  detail: z.string().describe('What the status rests on.'),
  next: z.array(z.object({ action: nextActionSchema, text: z.string() })).describe('What to do, in order.'),
  links: z.array(refSchema.extend({ type: z.enum(['finding', 'evidence', 'exception']) })),
  exceptable: z.boolean(),
});
export type TableRow = z.infer<typeof tableRowSchema>;

export function isSatisfied(status: RowStatus): boolean {
  return status === 'met' || status === 'met-by-exception' || status === 'not-applicable';
}

/** Whether all that is left to do on an unmet row is a reviewer's. */
export function awaitsReviewer({ next }: TableRow): boolean {
  return next.every(({ action }) => action === 'sign-off' || action === 'review-evidence');
}

export function allowsApproval(verdict: Verdict): boolean {
  return verdict === 'approve' || verdict === 'approve-with-exceptions';
}
