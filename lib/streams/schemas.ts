import { z } from 'zod';
import { signingSecretField, urlField } from '@/lib/alerts/schemas';
import { requiredText, textField, timeField } from '@/lib/platform/fields';

export const STREAM_KINDS = { otlp: 'OTLP/HTTP logs', webhook: 'Signed webhook' } as const;
export type StreamKind = keyof typeof STREAM_KINDS;

export const SOURCE_LABELS = { trail: 'Trail', calls: 'Call log' } as const;
const chosenSourceSchema = z.enum(['trail', 'calls']);
export type ChosenSource = z.infer<typeof chosenSourceSchema>;
/** Checkpoints go wherever the trail does. */
export type Source = ChosenSource | 'checkpoints';

const OWN_HEADERS = /^(host|connection|keep-alive|upgrade|expect|transfer-encoding|content-.*|webhook-.*)$/i;

const headersField = z
  .record(z.string(), textField(4000).regex(/^[ -~]+$/, 'Give the value in ASCII, on one line.'))
  .refine((headers) => Object.keys(headers).length <= 10, 'Give at most 10 headers.')
  .refine(
    (headers) => Object.keys(headers).every((name) => /^[\w.-]{1,100}$/.test(name) && !OWN_HEADERS.test(name)),
    'Write each as in Authorization: Bearer TOKEN, and leave out those that Gatehouse sets, such as Content-Type.',
  )
  .default({});

const settingsSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('otlp'),
    url: urlField.describe('One without a path gets /v1/logs.'),
    headers: headersField,
  }),
  z.strictObject({
    kind: z.literal('webhook'),
    url: urlField,
    headers: headersField,
    secret: signingSecretField.optional().describe('Left out, the stream keeps its secret, or is given one.'),
  }),
]);
export type StreamSettings = z.output<typeof settingsSchema>;

export const newStreamSchema = z.strictObject({
  name: requiredText(100),
  sources: z.array(chosenSourceSchema).min(1, 'Choose the trail, the call log or both.').default(['trail', 'calls']),
  from: z.enum(['beginning', 'now']).default('beginning'),
  settings: settingsSchema,
});

export const streamChangeSchema = z.strictObject({
  name: requiredText(100).optional(),
  enabled: z.boolean().optional(),
  settings: settingsSchema.optional().describe('Replaces the address and every header.'),
});

export const settlementSchema = z.strictObject({
  resend: z.boolean().describe('Send again from the first rejected record, or give those records up.'),
});

export const streamSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(['otlp', 'webhook']),
  target: z.string(),
  enabled: z.boolean(),
  sources: z.array(
    z.object({
      source: chosenSourceSchema,
      waiting: z.number().describe('Counted up to 100,000.'),
      oldestWaitingAt: timeField.nullable(),
    }),
  ),
  problem: z.string().nullable().describe('Why the last attempt failed.'),
  failingSince: timeField.nullable(),
  rejected: z.number().describe('Records that the receiver turned down, or took without their payload.'),
  deliveredAt: timeField.nullable(),
});
export type StreamView = z.infer<typeof streamSchema>;
export const MAX_COUNTED = 100_000;

export const createdStreamSchema = streamSchema.extend({
  signingSecret: z.string().nullable().describe('A secret that Gatehouse made. It is shown only now.'),
});
export const streamTestSchema = z.object({ problem: z.string().nullable() });
