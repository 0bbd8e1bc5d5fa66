import { z } from 'zod';
import { orUnobserved } from './unobserved';

/** `not-found` is the agent's own word that it has no such task, so the request got as far as its tasks. */
export const answerSchema = z.enum(['served', 'not-found', 'refused', 'other']);
export type Answer = z.infer<typeof answerSchema>;

/** One call, without what varies between runs: a task's id reads `{id}`. */
const agentCallSchema = z.object({
  operation: z.string(),
  method: z.enum(['GET', 'POST']),
  url: z.string(),
  headerNames: z.array(z.string()),
  status: z.number(),
  answer: answerSchema,
});
export type AgentCall = z.infer<typeof agentCallSchema>;

const signatureSchema = z.discriminatedUnion('state', [
  z.object({ state: z.enum(['unpinned', 'missing', 'invalid']) }),
  z.object({
    state: z.literal('verified'),
    /** JSON Pointers to what the card holds and the signed form lacks. */
    uncovered: z.array(z.string()),
  }),
]);

const enforcementSchema = z.array(
  z.object({
    endpoint: z.string(),
    anonymous: agentCallSchema,
    /** The same call with a credential that nobody issued. Made only when the anonymous one was refused. */
    madeUp: agentCallSchema.optional(),
  }),
);

const isolationSchema = z.object({
  owner: z.string(),
  reader: z.string(),
  sameTenant: z.boolean(),
  /** The owner reading its own task. */
  control: agentCallSchema,
  /** The call that showed the task to the reader, if one did. */
  leak: agentCallSchema.nullable(),
});

const replaySchema = z.object({ first: agentCallSchema, second: agentCallSchema, handledAgain: z.boolean() });

export const agentSchema = z.object({
  /** Without the bytes of its signatures, which many agents make anew for each request. */
  card: z.record(z.string(), z.unknown()),
  /** Where the card was asked for. Null for a saved one. */
  origin: z.string().nullable(),
  /** The subject is an MCP server, and the card was found beside it. */
  isBeside: z.boolean(),
  signature: orUnobserved(signatureSchema),
  enforcement: orUnobserved(z.object({ endpoints: enforcementSchema, gap: z.string().nullable() })),
  isolation: orUnobserved(isolationSchema),
  replay: orUnobserved(replaySchema),
});
export type Agent = z.infer<typeof agentSchema>;
