import { z } from 'zod';
import { requiredText, timeField } from '@/lib/platform/fields';

export const enforcementSchema = z.object({
  by: z.enum(['gatehouse', 'own-gateway']).nullable().describe('Null when the stage is not enforced.'),
  gateway: z.string().nullable().describe('The name of the company’s own gateway.'),
  recordedByName: z.string().nullable().describe('The admin who recorded that gateway.'),
  seenAt: timeField.nullable().describe('When that gateway last sent events about this server.'),
  reason: z.string().nullable().describe('Why the stage is not enforced.'),
});
export type Enforcement = z.infer<typeof enforcementSchema>;

export const ownGatewayInputSchema = z.strictObject({
  name: requiredText(100).nullable().describe('Null withdraws the record.'),
});
