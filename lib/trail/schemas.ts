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

/** A stored format, and one that people keep outside Gatehouse. */
export const checkpointSchema = z.object({
  seq: z.number().int().min(0).describe('The last event that it covers.'),
  hash: z.string().max(100).describe('That event’s hash.'),
  at: timeField,
  resumed: z.boolean().describe('Whether an operator went on from here after a restore.'),
  key: z.string().max(100).describe('The fingerprint of the key that signed it.'),
  signature: z.string().max(100),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const trailStandingSchema = z.object({
  events: z.number(),
  checkpoint: checkpointSchema.nullable(),
  publicKey: z.object({ pem: z.string(), fingerprint: z.string() }).nullable(),
  problem: z.string().nullable().describe('Why no new checkpoint can be signed.'),
});

const trailProblemSchema = z.object({
  kind: z.enum(['edited', 'removed', 'inserted', 'truncated', 'rewritten', 'erased', 'checkpoint', 'key']),
  from: z.number().nullable().describe('The first event concerned.'),
  to: z.number().nullable(),
  message: z.string(),
});
export type TrailProblem = z.infer<typeof trailProblemSchema>;

export const verificationSchema = z.object({
  intact: z.boolean(),
  events: z.number(),
  checkpoints: z.number().describe('Those that were found to match.'),
  signedThrough: z.number().describe('The last event that a matching checkpoint covers.'),
  erasedByRetention: z.number(),
  key: z.string().nullable(),
  problems: z.array(trailProblemSchema),
  unlistedProblems: z.number(),
  notes: z.array(z.string()),
});
export type Verification = z.infer<typeof verificationSchema>;
