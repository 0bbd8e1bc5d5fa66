import { z } from 'zod';
import { connectionInputSchema, connectionViewSchema, signInInputSchema } from '@/lib/connections/schemas';
import { requiredText } from '@/lib/platform/fields';

export const slotSchema = z.object({ location: z.enum(['headers', 'env', 'inline']), name: z.string().max(300) });

const valuesSchema = z.strictObject({
  method: z.literal('values'),
  values: z
    .array(slotSchema.extend({ value: requiredText(16_000) }))
    .max(200)
    .describe('For the gateway view’s `slots`. Write-only.'),
});

export const ownCredentialInputSchema = valuesSchema;
export const ownSignInInputSchema = signInInputSchema.omit({ identity: true });
export const sharedCredentialInputSchema = z.discriminatedUnion('method', [
  valuesSchema,
  connectionInputSchema.options[0].omit({ identity: true }),
]);
export type CredentialInput = z.output<typeof sharedCredentialInputSchema>;

export const credentialViewSchema = connectionViewSchema
  .pick({ issuer: true, clientId: true, scopes: true, connectedByName: true, connectedAt: true })
  .extend({
    method: z.enum(['values', 'authorization-code', 'client-credentials']),
    state: connectionViewSchema.shape.state,
    problem: z.string().nullable(),
  });
export type CredentialView = z.infer<typeof credentialViewSchema>;
