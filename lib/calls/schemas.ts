import { z } from 'zod';
import { idField, listParam, refSchema, requiredText, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { CALL_EVENT_KINDS, CALL_OUTCOMES, callEventSchema } from './event';

export const callEventViewSchema = callEventSchema
  .omit({ serverId: true })
  .extend({ at: timeField, server: refSchema.nullable() });
export type CallEventView = z.infer<typeof callEventViewSchema>;

export const SYNTHETIC_FILTERS = ['hide', 'show', 'only'] as const;

export const callQuerySchema = pageQuerySchema.extend({
  serverId: idField.optional(),
  kind: listParam(z.enum(CALL_EVENT_KINDS)),
  outcome: listParam(z.enum(CALL_OUTCOMES)),
  q: textField(500)
    .optional()
    .describe('A whole tool name, caller, control, source, or an event, trace or session id.'),
  synthetic: z.enum(SYNTHETIC_FILTERS).default('hide').describe('The synthetic identity’s events.'),
});

export const investigationQuerySchema = z
  .object({ traceId: requiredText(500).optional(), sessionId: requiredText(500).optional() })
  .refine(({ traceId, sessionId }) => !traceId !== !sessionId, 'Give either traceId or sessionId.');

const chainSchema = z.object({
  actor: z.string().nullable(),
  workload: z.string().nullable(),
  workloadOwner: z.string().nullable(),
  tenant: z.string().nullable(),
  token: z.string().nullable().describe('The name of the gateway token, while it exists.'),
  source: z.string(),
  server: refSchema.nullable(),
  approval: z
    .object({ id: z.string(), stage: z.string(), approvers: z.array(z.string()), createdAt: timeField })
    .nullable(),
  policyVersion: z.string().nullable(),
  credential: z.string().nullable(),
  scope: z.string().nullable(),
  heldCalls: z.array(
    z.object({ id: z.string(), tool: z.string(), status: z.string(), decidedBy: z.string().nullable() }),
  ),
  calls: z.number(),
});
export type AuthorityChain = z.infer<typeof chainSchema>;

export const investigationSchema = z.object({
  events: z.array(callEventViewSchema).describe('Oldest first.'),
  truncated: z.boolean().describe('There are later events than these.'),
  background: z
    .array(callEventViewSchema)
    .describe('The callers’ earlier sign-ins, consents, scope changes and renewals.'),
  chains: z.array(chainSchema).describe('On whose authority the calls were made.'),
});
export type Investigation = z.infer<typeof investigationSchema>;

export const markSchema = z.object({
  traceId: z.string(),
  traceparent: z.string().describe('Send it with any tool call, as a header or in _meta.'),
  createdByName: z.string(),
  createdAt: timeField,
  status: z.enum(['waiting', 'incomplete', 'verified']),
  source: z.string().nullable(),
  missing: z.array(z.string()),
});
export type MarkView = z.infer<typeof markSchema>;
