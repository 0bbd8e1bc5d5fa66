import { z } from 'zod';
import { groupsField, tenantField } from '@/lib/gateway/callers/audience';
import { requiredText } from '@/lib/platform/fields';
import { roleSchema } from '../permissions';

export const MAX_GROUP_LENGTH = 200;

const groupMappingSchema = z.strictObject({
  group: requiredText(MAX_GROUP_LENGTH).describe('Exactly as the provider sends it.'),
  role: roleSchema,
  audiences: groupsField.default([]).describe('Further groups that its members get, for a stage’s audience to name.'),
  tenant: tenantField.default(null),
});
export type GroupMapping = z.infer<typeof groupMappingSchema>;

export const groupMappingsInputSchema = z.strictObject({
  mappings: z
    .array(groupMappingSchema)
    .max(500, 'Map at most 500 groups.')
    .refine((all) => new Set(all.map(({ group }) => group)).size === all.length, 'Map each group only once.'),
  basis: z.string().max(100).optional().describe('As it was read. Refused if the mappings have changed since.'),
});

export const singleSignOnSchema = z.object({
  provider: z
    .object({
      issuer: z.string(),
      clientId: z.string(),
      groupsClaim: z.string(),
      adminGroups: z.array(z.string()).describe('Admins whatever the mappings say.'),
    })
    .nullable(),
  redirectUri: z.string().describe('To register at the provider.'),
  passwords: z.boolean(),
  mappings: z.array(groupMappingSchema),
  basis: z.string(),
});
export type SingleSignOn = z.infer<typeof singleSignOnSchema>;

/** The audience groups that a mapping puts its members in, which include the group itself. */
export function audiencesOf({ group, audiences }: GroupMapping): string[] {
  return [...new Set([group.toLowerCase(), ...audiences])];
}
