import { z } from 'zod';
import { groupsField, tenantField } from '@/lib/gateway/callers/audience';
import { emailField, requiredText, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { actorSchema, roleSchema, tokenScopeSchema } from './permissions';

export const MIN_PASSWORD_LENGTH = 12;
const passwordField = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters.`)
  .max(256, 'Use at most 256 characters.');
const linkTokenField = z.string().min(1).max(200);

export const meSchema = actorSchema.extend({
  teamOfOne: z.boolean(),
  demo: z.boolean().describe('The installation is the demo, and holds sample data.'),
  hasPassword: z.boolean().describe('One that they can sign in with.'),
  singleSignOn: z.boolean(),
});
export type Me = z.infer<typeof meSchema>;

export const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: roleSchema,
  disabled: z.boolean(),
  singleSignOn: z.boolean().describe('Their role and groups follow the identity provider.'),
  groups: z.array(z.string()),
  tenant: z.string().nullable(),
  sessions: z.number(),
  tokens: z.number(),
  gatewayTokens: z.number(),
  servers: z.number(),
  createdAt: timeField,
});
export type UserView = z.infer<typeof userSchema>;

export const userQuerySchema = pageQuerySchema.extend({ q: textField(200).optional() });
export const userChangeSchema = z.strictObject({
  role: roleSchema.optional(),
  disabled: z.boolean().optional(),
  groups: groupsField.optional(),
  tenant: tenantField.optional(),
});

export const invitationInputSchema = z.strictObject({ email: emailField, role: roleSchema });
export const invitationSchema = z.object({
  id: z.string(),
  kind: z.enum(['setup', 'invite', 'reset']),
  email: z.string().nullable(),
  role: roleSchema,
  expiresAt: timeField,
});
export type InvitationView = z.infer<typeof invitationSchema>;
export const issuedInvitationSchema = invitationSchema.extend({ link: z.string().describe('Shown once.') });
export type IssuedInvitation = z.infer<typeof issuedInvitationSchema>;

export const linkTokenSchema = z.strictObject({ token: linkTokenField });
export const acceptInvitationSchema = z.strictObject({
  token: linkTokenField,
  password: passwordField,
  name: requiredText(100).optional().describe('Not for a password reset.'),
  email: emailField.optional().describe('Only for the first admin.'),
});

export const passwordChangeSchema = z.strictObject({ currentPassword: z.string().max(256), password: passwordField });

export const sessionSchema = z.object({
  id: z.string(),
  userAgent: z.string(),
  current: z.boolean(),
  createdAt: timeField,
  lastSeenAt: timeField,
});
export type SessionView = z.infer<typeof sessionSchema>;

export const tokenInputSchema = z.strictObject({
  name: requiredText(100),
  scopes: z.array(tokenScopeSchema).min(1, 'Choose at least one scope.'),
  expiresInDays: z.number().int().min(1).max(365).default(90),
});
export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  prefix: z.string(),
  scopes: z.array(tokenScopeSchema),
  createdAt: timeField,
  expiresAt: timeField,
  lastUsedAt: timeField.nullable(),
});
export type TokenView = z.infer<typeof tokenSchema>;
export const issuedTokenSchema = tokenSchema.extend({ token: z.string().describe('Shown once.') });
