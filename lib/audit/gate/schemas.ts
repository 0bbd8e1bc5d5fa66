import { z } from 'zod';
import { footprintSchema } from '@/lib/audit/model/behaviour';
import { traitsSchema } from '@/lib/audit/model/inspection';
import { severitySchema } from '@/lib/audit/model/severity';
import { reportedSnapshotSchema } from '@/lib/audit/report/report';

/** A reviewer's decision on one finding of the approved revision. */
const portalExceptionSchema = z.object({
  kind: z.enum(['exception', 'false-positive']),
  rule: z.string(),
  subject: z.string(),
  severity: severitySchema.describe('As it was decided on. It does not cover a worse finding.'),
  evidenceDigest: z.string().describe('The digest of the `severity` and `evidence` that were decided on.'),
  owner: z.string().describe('Who answers for the risk, or who marked the false positive.'),
  reason: z.string(),
  expiresAt: z.iso.datetime().nullable().describe('Null for a false positive.'),
});
export type PortalException = z.infer<typeof portalExceptionSchema>;

/** A server's current approval, as `GET /api/v1/servers/{id}/baseline` serves it. */
export const portalBaselineSchema = z.object({
  server: z.object({ id: z.string(), name: z.string(), stage: z.string().describe('May be `suspended`.') }),
  approval: z.object({ id: z.string(), stage: z.string(), expiresAt: z.iso.datetime(), expired: z.boolean() }),
  target: z.string(),
  snapshot: reportedSnapshotSchema,
  footprint: footprintSchema.nullable().describe('Null until the approved snapshot has been tested in the sandbox.'),
  traits: traitsSchema.nullable().describe('Null until the approved snapshot has been inspected.'),
  declaredPrograms: z.array(z.string()),
  exceptions: z.array(portalExceptionSchema).describe('Those in force.'),
});
export type PortalBaseline = z.infer<typeof portalBaselineSchema>;
