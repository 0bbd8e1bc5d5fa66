import { parseTree } from 'jsonc-parser';
import { z } from 'zod';
import { footprintSchema } from '@/lib/audit/model/behaviour';
import { traitsSchema } from '@/lib/audit/model/inspection';
import { renderJson } from '@/lib/audit/report/json';
import { reportedSnapshotSchema } from '@/lib/audit/report/report';

const BASELINE_VERSION = 1;

const required = (advice: string) => z.string(advice).trim().min(1, advice).max(2000);

const writtenExceptionSchema = z.strictObject({
  /** Every server's, when it is left out. */
  server: z.string().optional(),
  rule: required('name the finding’s rule'),
  subject: required('name the finding’s subject'),
  owner: required('name who answers for the risk'),
  reason: required('say why the risk is accepted'),
  /** It holds through this day, in UTC. */
  expires: z.iso.date('give its last day as YYYY-MM-DD'),
});
export type WrittenException = z.infer<typeof writtenExceptionSchema>;

const baselineServerSchema = z.object({
  name: z.string(),
  target: z.string(),
  /** The hosts and programs that it reached for in the sandbox. */
  footprint: footprintSchema.optional(),
  ...traitsSchema.shape,
  /** With no hashes and no lockfile, so that a review of the file's diff reads only what changed. */
  snapshot: reportedSnapshotSchema.omit({ digest: true, digestVersion: true, parts: true }),
});
export type BaselineServer = z.infer<typeof baselineServerSchema>;

/** Committed to people's repositories, so its shape changes only by adding optional fields. */
export const baselineFileSchema = z.object({
  baselineVersion: z.literal(BASELINE_VERSION, 'it was written by a later version of Gatehouse'),
  exceptions: z.array(writtenExceptionSchema).max(5000).default([]),
  servers: z.array(baselineServerSchema),
});

/** The file with these servers. All else in an earlier text stays as it was written, comments included. */
export function baselineText(servers: readonly BaselineServer[], earlier: string | null): string {
  const listed =
    earlier && parseTree(earlier)?.children?.findLast(({ children }) => children?.[0]?.value === 'servers');
  const node = listed ? listed.children?.[1] : undefined;
  if (!earlier || !node) return renderJson({ baselineVersion: BASELINE_VERSION, exceptions: [], servers });
  const text = renderJson(servers).trimEnd().replaceAll('\n', '\n  ');
  return earlier.slice(0, node.offset) + text + earlier.slice(node.offset + node.length);
}
