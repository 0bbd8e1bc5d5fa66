import { z } from 'zod';

export const CALL_EVENT_KINDS = [
  'call',
  'sign-in',
  'consent',
  'scope-change',
  'token-refresh',
  'downstream-authorization',
] as const;

/** `started` is written before a call is forwarded, and stays only if the gateway stopped before its answer. */
export const CALL_OUTCOMES = ['started', 'ok', 'error', 'denied', 'held'] as const;

export const REDACTIONS = ['none', 'flagged', 'redacted', 'blocked'] as const;

const text = z.string().max(500).nullable();
const count = z.number().int().min(0).nullable();

/** One line of the call log. It holds hashes and counts, and never a payload or a token. */
export const callEventSchema = z.object({
  id: z.string(),
  at: z.date(),
  kind: z.enum(CALL_EVENT_KINDS),
  /** `gatehouse`, or the name of the gateway that sent it. */
  source: z.string(),
  /** The id that another gateway gave it. */
  sourceEventId: text.optional(),
  traceId: text,
  spanId: text,
  sessionId: text,
  serverId: text,
  /** The person on whose behalf it was made. */
  actor: text,
  workload: text,
  tenant: text,
  /** The id of the caller's gateway token. */
  tokenId: text.optional(),
  /** The upstream credential that was used: `user`, `shared` or `none`. */
  credential: text,
  /** Made by the synthetic agent, and so left out of usage. */
  synthetic: z.boolean(),
  method: text,
  tool: text,
  /** What it acted on, as a keyed hash or a kind. */
  resource: text,
  /** The host that an argument or the server's own traffic was aimed at. */
  destination: text,
  scope: text,
  schemaHash: text,
  policyVersion: text,
  approvalId: text,
  heldCallId: text,
  payloadHash: text,
  outcome: z.enum(CALL_OUTCOMES),
  /** The control that refused or flagged it. */
  control: text,
  errorClass: text,
  requestBytes: count,
  responseBytes: count,
  records: count,
  redaction: z.enum(REDACTIONS).nullable(),
  durationMs: count,
});
export type CallEvent = z.infer<typeof callEventSchema>;

export const OWN_SOURCE = 'gatehouse';

/** What a writer must say. Left out, the id is random, the time is now, the source is ours and the rest is empty. */
export type NewCallEvent = Pick<CallEvent, 'kind' | 'outcome'> & Partial<CallEvent>;
