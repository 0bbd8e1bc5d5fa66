import { z } from 'zod';
import { flagParam, idField, listParam, refSchema, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { controlSchema } from '../controls';

const HELD_STATUSES = ['waiting', 'approved', 'used', 'declined', 'expired'] as const;
export type HeldStatus = (typeof HELD_STATUSES)[number];

/** The call may yet be made. */
export function isOpen(status: HeldStatus): boolean {
  return status === 'waiting' || status === 'approved';
}

export const heldQuerySchema = pageQuerySchema.extend({
  status: listParam(z.enum(HELD_STATUSES)),
  serverId: idField.optional(),
  synthetic: flagParam.describe('List the synthetic agent’s calls, which are otherwise left out.'),
});

/** What is kept of a held call once its payload is gone. */
export const heldFactsSchema = z.object({
  identity: z.object({
    kind: z.enum(['person', 'workload']),
    name: z.string(),
    email: z.string().nullable(),
    tenant: z.string().nullable(),
  }),
  stage: z.string(),
  policyVersion: z.string(),
  traceId: z.string(),
  holds: z.array(z.object({ control: controlSchema, reason: z.string(), readOn: z.string().optional() })),
  off: z.array(controlSchema).describe('The defences that were turned off. The call passed the other argument checks.'),
});
export type HeldFacts = z.infer<typeof heldFactsSchema>;

const named = z.array(z.object({ argument: z.string(), value: z.string() }));

const heldContentSchema = z.object({
  payload: z.string().describe('The call’s parameters, as the canonical JSON that was hashed.'),
  destinations: named,
  resources: named,
});
export type HeldContent = z.infer<typeof heldContentSchema>;

export const heldSummarySchema = heldFactsSchema.extend({
  id: z.string(),
  server: refSchema,
  tool: z.string(),
  synthetic: z.boolean(),
  status: z.enum(HELD_STATUSES),
  createdAt: timeField,
  expiresAt: timeField,
});
export type HeldSummary = z.infer<typeof heldSummarySchema>;

export const heldCallSchema = heldSummarySchema.extend({
  target: z.string().describe('The approved endpoint or artifact that gets the call.'),
  payloadHash: z.string(),
  content: heldContentSchema.nullable().describe('Null once it is erased.'),
  readOn: refSchema.nullable().describe('The server on which the caller had just read.'),
  decidedByName: z.string().nullable(),
  decisionNote: z.string(),
  refusal: z.string().nullable().describe('Why you may not approve it.'),
});
export type HeldCallView = z.infer<typeof heldCallSchema>;

export const heldDecisionSchema = z.strictObject({
  status: z.enum(['approved', 'declined']),
  payloadHash: z.string().max(100).describe('Of the payload that you read.'),
  note: textField(2000).default(''),
});
