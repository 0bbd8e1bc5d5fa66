import { z } from 'zod';
import { idField, listParam, refSchema, timeField } from '@/lib/platform/fields';
import { pageQuerySchema } from '@/lib/platform/paging';
import { EVENT_TYPES } from './events';

export const trailEventSchema = z.object({
  id: z.string().describe('Its place in the chain.'),
  at: timeField,
  type: z.string(),
  label: z.string(),
  actorId: z.string().nullable(),
  actorName: z.string(),
  server: refSchema.nullable(),
  payload: z.record(z.string(), z.unknown()).nullable(),
  hash: z.string(),
});
export type TrailEventView = z.infer<typeof trailEventSchema>;

export const trailQuerySchema = pageQuerySchema.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/)
    .optional(),
  type: listParam(z.enum(EVENT_TYPES)),
  serverId: listParam(idField),
  actorId: listParam(idField),
});
