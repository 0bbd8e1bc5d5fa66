import { z } from 'zod';
import { tokenInputSchema, tokenSchema } from '@/lib/access/schemas';
import { idField, refSchema, requiredText, textField, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { groupsField, tenantField } from './audience';

export const gatewayTokenInputSchema = tokenInputSchema.omit({ scopes: true });
export const gatewayTokenSchema = tokenSchema.omit({ scopes: true });
export type GatewayTokenView = z.infer<typeof gatewayTokenSchema>;
export const issuedGatewayTokenSchema = gatewayTokenSchema.extend({ token: z.string().describe('Shown once.') });

export const workloadInputSchema = z.strictObject({
  name: requiredText(100)
    .toLowerCase()
    .regex(/^[a-z0-9][a-z0-9._-]*$/, 'Use letters, digits, dots, dashes and underscores, as in support-bot.'),
  description: textField(500).default(''),
  ownerId: idField,
  groups: groupsField.default([]),
  tenant: tenantField.default(null),
});
export const workloadChangeSchema = z.strictObject({
  description: textField(500).optional(),
  ownerId: idField.optional(),
  groups: groupsField.optional(),
  tenant: tenantField.optional(),
  disabled: z.boolean().optional().describe('Disabling revokes its tokens.'),
});
export const workloadQuerySchema = pageQuerySchema.extend({ q: textField(200).optional() });
export const workloadSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  owner: refSchema.extend({ disabled: z.boolean() }).nullable().describe('Null for the synthetic identity.'),
  groups: z.array(z.string()),
  tenant: z.string().nullable(),
  synthetic: z.boolean(),
  disabled: z.boolean(),
  tokens: z.array(gatewayTokenSchema),
  createdAt: timeField,
});
export type WorkloadView = z.infer<typeof workloadSchema>;

export const directoryQuerySchema = z.object({ q: textField(200).default('') });
export const directorySchema = z.object({
  groups: z.array(z.string()),
  people: z.array(refSchema.extend({ email: z.string() })),
  workloads: z.array(refSchema),
});
export type Directory = z.infer<typeof directorySchema>;
