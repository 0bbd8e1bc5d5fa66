import { z } from 'zod';
import { reasonField, requiredText, storable, timeField } from '@/lib/platform/fields';
import { CONTROLS } from '../controls';

/** The controls that a server's rules can turn off, one by one. */
export const DEFENCES = [
  ...['schema', 'id-list', 'path-list', 'destination-list', 'option-list', 'tenant', 'output-fields'],
  ...['rate', 'session-calls', 'records', 'files', 'bytes', 'spend'],
  ...['result-instructions', 'result-secrets', 'read-then-send', 'human-approval'],
] as const satisfies (keyof typeof CONTROLS)[];
export type Defence = (typeof DEFENCES)[number];

export const ARGUMENT_KINDS = ['id', 'path', 'destination', 'option', 'tenant', 'user'] as const;
export type ArgumentKind = (typeof ARGUMENT_KINDS)[number];

export const CLIENT_FEATURES = ['elicitation', 'sampling', 'roots'] as const;
export type ClientFeature = (typeof CLIENT_FEATURES)[number];

const MAX_READ_WINDOW_MINUTES = 24 * 60;

const fieldPath = requiredText(200)
  .regex(/^(?!\.|.*(?:\.\.|\.$|\[\d*\]))/, 'Join names with single dots, as in items.id, with no [].')
  .describe('Names joined by dots. Lists are passed through, and * is any name.');
function whole(max: number): z.ZodNumber {
  const message = `Give a whole number from 1 to ${max.toLocaleString('en')}.`;
  return z.number(message).int(message).min(1, message).max(max, message);
}
const limit = (what: string) => whole(1e12).nullable().default(null).describe(what);

const argumentRuleSchema = z.strictObject({
  argument: fieldPath,
  kind: z.enum(ARGUMENT_KINDS),
  allow: z.array(requiredText(500)).max(200).default([]).describe('Unused by tenant and user, which the token gives.'),
  required: z.boolean().default(false).describe('Refuse a call that leaves it out. Always so for tenant and user.'),
});
export type ArgumentRule = z.output<typeof argumentRuleSchema>;

const toolRulesSchema = z.strictObject({
  tool: z
    .string()
    .min(1)
    .max(500)
    .refine((name) => storable(name) === name, 'Remove the NUL or broken Unicode character.'),
  arguments: z.array(argumentRuleSchema).max(50).default([]),
  outputFields: z.array(fieldPath).max(200).nullable().default(null).describe('Null lets every field through.'),
  cost: z
    .number()
    .min(0, 'A cost cannot be negative.')
    .max(1e9)
    .default(0)
    .describe('What one call adds to the caller’s spend.'),
  hold: z.boolean().nullable().default(null).describe('Whether it waits for a person. Null: if it is irreversible.'),
});
export type ToolRules = z.output<typeof toolRulesSchema>;

const limitsSchema = z.strictObject({
  callsPerMinute: limit('Calls in a minute.'),
  callsPerSession: limit('Calls in one session.'),
  sessionsPerWindow: whole(1e6).default(10).describe('New sessions in a window, while calls per session are limited.'),
  records: limit('Records returned in a window.'),
  files: limit('Files read in a window.'),
  bytes: limit('Bytes returned in a window.'),
  spend: z
    .number()
    .positive('Give a number above 0.')
    .max(1e12)
    .nullable()
    .default(null)
    .describe('The sum of tools’ costs in a window.'),
  windowMinutes: whole(31 * 24 * 60).default(60),
});
export type Limits = z.output<typeof limitsSchema>;

const resultAction = z.enum(['flag', 'block']).default('block');

/** `{}` parses to the defaults. */
export const gatewayRulesSchema = z.strictObject({
  off: z.array(z.enum(DEFENCES)).max(50).default([]).describe('The defences that are turned off.'),
  limits: limitsSchema.prefault({}).describe('For each caller on this server. Null is no limit.'),
  results: z.strictObject({ instructions: resultAction, secrets: resultAction }).prefault({}),
  readThenSend: z
    .strictObject({
      action: z.enum(['hold', 'deny']).default('hold'),
      windowMinutes: whole(MAX_READ_WINDOW_MINUTES).default(15),
    })
    .prefault({})
    .describe('For this server’s outward tools, after the caller read on another server.'),
  clientFeatures: z
    .array(z.enum(CLIENT_FEATURES))
    .max(10)
    .default(['elicitation'])
    .describe('What the server may ask of the client.'),
  holdMinutes: whole(24 * 60)
    .default(30)
    .describe('How long a held call waits, and how long its approval then lasts.'),
  tools: z.array(toolRulesSchema).max(1000).default([]),
});
export type GatewayRules = z.output<typeof gatewayRulesSchema>;

export const DEFAULT_RULES: GatewayRules = gatewayRulesSchema.parse({});

export function isOn(rules: GatewayRules, defence: Defence): boolean {
  return !rules.off.includes(defence);
}

export function rulesOfTool(rules: GatewayRules, name: string | undefined): ToolRules | undefined {
  return rules.tools.find(({ tool }) => tool === name);
}

export const rulesInputSchema = z.strictObject({
  version: z.number().int().min(0).describe('The version that was edited.'),
  rules: gatewayRulesSchema,
  reason: reasonField,
});

const knownToolSchema = z.object({
  name: z.string(),
  arguments: z.array(z.string()),
  takesOthers: z.boolean().describe('Its schema makes room for arguments that are not listed here.'),
});
export type KnownTool = z.output<typeof knownToolSchema>;

export const rulesViewSchema = z.object({
  version: z.number().describe('0 while the defaults apply.'),
  rules: gatewayRulesSchema,
  authorName: z.string().nullable(),
  savedAt: timeField.nullable(),
  tools: z.array(knownToolSchema).describe('Of the approved snapshot, the latest and the candidate’s.'),
  refusal: z.string().nullable().describe('Why you may not edit them.'),
});
export type RulesView = z.output<typeof rulesViewSchema>;
