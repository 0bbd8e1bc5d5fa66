import { z } from 'zod';
import { accessSchema } from '@/lib/audit/model/access';
import { accessCaseSchema, accessSetupSchema, optInSchema } from '@/lib/audit/model/access-setup';
import { BAD_TOKEN_KINDS } from '@/lib/audit/model/matrix';
import { requiredText, textField, timeField } from '@/lib/platform/fields';

export const MAX_IDENTITIES = 10;
export const CALLBACK_PATH = '/api/oauth/callback';

/** A connection is only ever opened for its own purpose, so an audit's credential can serve nobody else. */
const purposeSchema = z.enum(['audit', 'test-identity']);
export type Purpose = z.infer<typeof purposeSchema>;

const methodSchema = z.enum(['authorization-code', 'client-credentials', 'headers']);
export type Method = z.infer<typeof methodSchema>;

const whoSchema = z.strictObject({
  name: requiredText(100),
  role: requiredText(100),
  tenant: requiredText(100),
});

const identity = whoSchema.optional().describe('Makes it a test identity. Without it, it is the sign-in for audits.');
const scopes = z
  .array(z.string().regex(/^[!#-[\]-~]{1,300}$/, 'A scope holds no space or quotation mark.'))
  .max(100)
  .default([])
  .describe('By default, those that the server asks for.');
const issuer = textField(2000)
  .pipe(z.url('Enter the authorization server’s address, such as https://login.example.com.'))
  .describe('Where the client is registered. Its secret goes to no other authorization server.');
const clientSchema = z.strictObject({ id: requiredText(500), secret: requiredText(4000).optional(), issuer });

const headersSchema = z
  .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,300}$/), requiredText(16_000))
  .refine((headers) => Object.keys(headers).length > 0 && Object.keys(headers).length <= 10, 'Give 1 to 10 headers.');

export const signInInputSchema = z.strictObject({
  identity,
  client: clientSchema.optional().describe('Without it, Gatehouse registers a client.'),
  scopes,
  portalOrigin: z.url().max(200).optional().describe('The browser’s name for a portal on loopback.'),
});
export const signInStartSchema = z.object({ url: z.string().describe('Where to send the browser.') });

export const completionInputSchema = z.strictObject({
  query: z.string().max(20_000).describe('The query that the browser came back with.'),
});
export const completionSchema = z.object({
  page: z.string().describe('The portal page that shows the outcome.'),
  problem: z.string().nullable(),
});
export type Completion = z.infer<typeof completionSchema>;

export const connectionInputSchema = z.discriminatedUnion('method', [
  z.strictObject({
    method: z.literal('client-credentials'),
    identity,
    client: clientSchema.required({ secret: true }),
    scopes,
  }),
  z.strictObject({
    method: z.literal('headers'),
    identity: whoSchema,
    headers: headersSchema,
    badTokens: z.partialRecord(z.enum(BAD_TOKEN_KINDS), headersSchema).default({}),
  }),
]);

export const disconnectionInputSchema = z.strictObject({
  identity: requiredText(100).optional().describe('A test identity’s name. Without it, the sign-in for audits.'),
});

export const permitsInputSchema = z.strictObject({
  isPublic: accessSetupSchema.shape.isPublic,
  testInstance: accessSetupSchema.shape.testInstance,
  optIns: z.array(optInSchema).max(10).default([]),
  target: z.string().optional().describe('The address that was reviewed. Refused if it has changed since.'),
});

const permitsSchema = z.object({
  isPublic: z.boolean(),
  testInstance: z.boolean(),
  optIns: z.array(optInSchema),
  givenBy: z.string(),
  givenAt: timeField,
});
export type Permits = z.infer<typeof permitsSchema>;

const caseInputSchema = accessCaseSchema.refine(
  ({ tool, resource }) => (tool === undefined) !== (resource === undefined),
  'Give either a tool or a resource.',
);
export const casesInputSchema = z.strictObject({
  cases: z.array(caseInputSchema).max(20, 'A server can have 20 cases.'),
  otherResource: accessSetupSchema.shape.otherResource,
});

export const cardKeysInputSchema = z.strictObject({ keys: accessSetupSchema.shape.cardKeys.unwrap() });

export const connectionViewSchema = z.object({
  purpose: purposeSchema,
  name: z.string(),
  role: z.string(),
  tenant: z.string(),
  method: methodSchema,
  issuer: z.string().nullable(),
  clientId: z.string().nullable().describe('Null for a client that Gatehouse registered.'),
  scopes: z.array(z.string()),
  connectedByName: z.string(),
  connectedAt: timeField,
  state: z.enum(['connected', 'failing', 'lapsed']),
  problem: z.string().nullable(),
});
export type ConnectionView = z.infer<typeof connectionViewSchema>;

export const accessViewSchema = z.object({
  hasAddress: z.boolean().describe('False for a server that is not reached over the network.'),
  redirectUri: z.string(),
  signIn: connectionViewSchema.nullable(),
  identities: z.array(connectionViewSchema),
  failedSignIn: z.string().nullable().describe('Why this session’s last sign-in here failed, for a few minutes.'),
  permits: permitsSchema.nullable(),
  reviewRefusal: z.string().nullable().describe('Why the caller may not change permits or pinned keys.'),
  setup: accessSetupSchema,
  observed: accessSchema.nullable().describe('What the last audit saw.'),
  matrixEvidence: z.object({ id: z.string(), keptAt: timeField }).nullable(),
});
export type AccessView = z.infer<typeof accessViewSchema>;
