import { z } from 'zod';
import { packageIdSchema } from './dependencies';

export const gradeSchema = z.enum(['critical', 'high', 'medium', 'low']);
export type Grade = z.infer<typeof gradeSchema>;

/** One flaw, however many databases have a record of it. */
export const advisorySchema = z.object({
  id: z.string(),
  aliases: z.array(z.string()),
  summary: z.string(),
  malware: z.boolean(),
  /** Null when no record grades it. */
  grade: gradeSchema.nullable(),
  /** The CVSS base score, where the grade comes from one. */
  score: z.number().nullable(),
  /** The first later version without it. */
  fixedIn: z.string().nullable(),
});
export type Advisory = z.infer<typeof advisorySchema>;

const affectedPackageSchema = packageIdSchema.extend({
  /** It is the server's own package. */
  own: z.boolean(),
  /** What brings it in, as `name@version`, from a direct dependency down. */
  via: z.array(z.string()),
  advisories: z.array(advisorySchema),
});
export type AffectedPackage = z.infer<typeof affectedPackageSchema>;

export const advisoriesSchema = z.object({
  /** What answered. An archive comes with the day of its newest record. */
  sources: z.array(
    z.union([
      z.object({ kind: z.literal('online') }),
      z.object({ kind: z.literal('archive'), ecosystem: z.string(), asOf: z.string() }),
    ]),
  ),
  /** How many packages were looked up. */
  checked: z.number(),
  /** How many were not, since they come from no public registry. */
  withheld: z.number(),
  affected: z.array(affectedPackageSchema),
  /** What could not be looked up, and why. */
  gaps: z.array(z.string()),
});
export type Advisories = z.infer<typeof advisoriesSchema>;
