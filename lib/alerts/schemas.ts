import { z } from 'zod';
import {
  emailField,
  idField,
  isPlainAddress,
  listParam,
  refSchema,
  requiredText,
  textField,
  timeField,
} from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { CHANNEL_KINDS, TOPICS } from './topics';

const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';

export const signingSecretField = textField(100).regex(
  /^whsec_(?:[A-Za-z\d+/]{4}){8,21}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
  'Give whsec_ and then 24 to 64 bytes in base64.',
);
export const urlField = textField(2000).refine(
  isPlainAddress,
  'Enter an http or https address, with no password in it.',
);
const hostField = textField(253)
  .toLowerCase()
  .pipe(z.union([z.ipv6(), z.hostname()], 'Enter the host alone, as in smtp.example.test.'));

const channelSettingsSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('webhook'),
    url: urlField,
    secret: signingSecretField
      .optional()
      .describe('Left out, the channel keeps its secret, and a new channel is given one.'),
  }),
  z.strictObject({
    kind: z.literal('pagerduty'),
    routingKey: textField(100).regex(/^\w{32}$/, 'Give the 32-character key of an Events API v2 integration.'),
    url: urlField.default(PAGERDUTY_URL),
  }),
  z.strictObject({
    kind: z.literal('alertmanager'),
    url: urlField,
    authorization: textField(4000)
      .regex(/^[ -~]+$/, 'Give the header’s value on one line, as in Bearer TOKEN.')
      .optional(),
  }),
  z.strictObject({ kind: z.literal('slack'), url: urlField }),
  z.strictObject({
    kind: z.literal('email'),
    host: hostField,
    port: z.number().int().min(1).max(65535).default(587),
    security: z.enum(['starttls', 'tls', 'none']).default('starttls'),
    username: requiredText(320).optional(),
    password: z.string().min(1).max(1000).optional(),
    from: emailField,
    to: z.array(emailField).max(50).default([]).describe('Who gets alerts. A notice goes to its own person.'),
  }),
]);
export type ChannelSettings = z.output<typeof channelSettingsSchema>;
export type SettingsOf<Kind extends ChannelSettings['kind']> = Extract<ChannelSettings, { kind: Kind }>;

export const newChannelSchema = z.strictObject({
  name: requiredText(100),
  topics: z
    .array(z.enum(TOPICS))
    .min(1, 'Choose at least one topic.')
    .overwrite((topics) => TOPICS.filter((topic) => topics.includes(topic))),
  settings: channelSettingsSchema.describe('Stored encrypted. Secrets and the address’s path are never read back.'),
});
export type NewChannel = z.output<typeof newChannelSchema>;

export const channelChangeSchema = newChannelSchema
  .extend({ enabled: z.boolean().describe('While it is false, deliveries wait.') })
  .partial();
export type ChannelChange = z.output<typeof channelChangeSchema>;

export const channelSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(CHANNEL_KINDS),
  topics: z.array(z.enum(TOPICS)),
  enabled: z.boolean(),
  shown: z.record(z.string(), z.string()).describe('The settings that are no secret. `target` is where it sends.'),
  problem: z.string().nullable().describe('Why its last attempt failed.'),
  pending: z.number(),
  failed: z.number(),
});
export type ChannelView = z.infer<typeof channelSchema>;

export const createdChannelSchema = channelSchema.extend({
  signingSecret: z.string().nullable().describe('A webhook’s secret, if Gatehouse made it. It is shown only here.'),
});

const DELIVERY_STATUSES = ['pending', 'sent', 'failed'] as const;

export const deliveryQuerySchema = pageQuerySchema.extend({
  status: listParam(z.enum(DELIVERY_STATUSES)),
  channelId: idField.optional(),
});

export const deliverySchema = z.object({
  id: z.string(),
  channel: refSchema,
  topic: z.enum([...TOPICS, 'test']),
  state: z.enum(['firing', 'resolved', 'event']),
  title: z.string(),
  recipient: z.string().nullable(),
  status: z.enum(DELIVERY_STATUSES),
  attempts: z.number(),
  problem: z.string().nullable(),
  createdAt: timeField,
  nextAttemptAt: timeField.nullable(),
  finishedAt: timeField.nullable(),
});
export type DeliveryView = z.infer<typeof deliverySchema>;
