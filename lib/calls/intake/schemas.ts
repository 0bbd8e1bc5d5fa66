import { z } from 'zod';
import { requiredText, timeField } from '@/lib/platform/fields';
import { CALL_EVENT_KINDS, OWN_SOURCE } from '../event';

const MAX_BATCH = 1000;

/** What another gateway can say. The approval, the schema hash and the policy version are Gatehouse's to add. */
export const INTAKE_FIELDS = [
  ...['id', 'at', 'server', 'outcome', 'kind', 'traceId', 'spanId', 'sessionId', 'actor', 'workload', 'tenant'],
  ...['credential', 'method', 'tool', 'resource', 'destination', 'scope', 'control', 'errorClass'],
  ...['requestBytes', 'responseBytes', 'records', 'redaction', 'durationMs'],
] as const;
export type IntakeField = (typeof INTAKE_FIELDS)[number];

export const INTAKE_OUTCOMES = ['ok', 'error', 'denied', 'held'] as const;

const field = z.enum(INTAKE_FIELDS);
const word = requiredText(200);

export const mappingSchema = z.strictObject({
  fields: z
    .partialRecord(field, word)
    .default({})
    .describe('Where each is found, as a dotted path. Default: its own name.'),
  defaults: z.partialRecord(field, word).default({}).describe('For an event that lacks the field.'),
  outcomes: z.record(word, z.enum(INTAKE_OUTCOMES)).default({}).describe('Its words for outcomes.'),
  kinds: z.record(word, z.enum(CALL_EVENT_KINDS)).default({}).describe('Its words for kinds of event.'),
  servers: z.record(word, word).default({}).describe('Its names for servers, where they differ from the inventory’s.'),
  syntheticIdentity: word.nullable().default(null).describe('The actor or workload that synthetic tasks run as.'),
});
export type Mapping = z.output<typeof mappingSchema>;

export const sourceInputSchema = z.strictObject({
  name: requiredText(100).refine((name) => name.toLowerCase() !== OWN_SOURCE, 'That is the built-in gateway’s name.'),
  mapping: mappingSchema.prefault({}),
  silenceMinutes: z
    .number()
    .int()
    .min(1)
    .max(43_200)
    .nullable()
    .default(60)
    .describe('How long it may send nothing before that is a finding. Null is for ever.'),
});

export const sourceSchema = z.object({
  id: z.string(),
  name: z.string(),
  mapping: mappingSchema,
  silenceMinutes: z.number().nullable(),
  lastBatchAt: timeField.nullable(),
  silent: z.boolean(),
});
export type SourceView = z.output<typeof sourceSchema>;

export const batchSchema = z.strictObject({
  events: z
    .array(z.unknown())
    .max(MAX_BATCH, `Send at most ${MAX_BATCH} events at a time.`)
    .describe('In the gateway’s own shape. An empty list says that it is alive.'),
});

export const receiptSchema = z.object({
  stored: z.number(),
  repeated: z.number().describe('Sent before, and not stored again.'),
  refused: z.array(z.object({ index: z.number(), message: z.string() })),
});
export type Receipt = z.infer<typeof receiptSchema>;
