import { z } from 'zod';
import { INSPECTION_PARTS, type InspectionPart } from '@/lib/audit/model/inspection';
import { OUTSIDE_SOURCES } from '@/lib/platform/outside-sources';

export const PART_TITLES: Record<InspectionPart, string> = {
  release: 'Release',
  sourceMatch: 'Source comparison',
  repository: 'Repository',
  dependencies: 'Dependencies',
  advisories: 'Advisories',
  leaks: 'Secrets',
  code: 'Source code',
  image: 'Image',
};
export const PARTS = Object.keys(INSPECTION_PARTS) as InspectionPart[];

/** What the last audit could and could not establish. */
export const inspectionSummarySchema = z.object({
  snapshotDigest: z.string().nullable(),
  parts: z.array(
    z.object({
      part: z.enum(PARTS),
      state: z.enum(['checked', 'partial', 'unknown', 'off', 'not-applicable']),
      reason: z.string().nullable(),
    }),
  ),
  off: z.array(z.enum(OUTSIDE_SOURCES)).describe('The outside sources that were turned off.'),
});
export type InspectionSummary = z.infer<typeof inspectionSummarySchema>;
export type PartState = InspectionSummary['parts'][number];

interface Summarised {
  inspectionSummary: string | null;
  snapshot: { digest: string } | null;
}

export function inspectionSummaryOf(revision: Pick<Summarised, 'inspectionSummary'>): InspectionSummary | null {
  return revision.inspectionSummary === null ? null : JSON.parse(revision.inspectionSummary);
}

/** Null unless it is of the revision's present snapshot. */
export function currentInspectionOf(revision: Summarised): InspectionSummary | null {
  const summary = inspectionSummaryOf(revision);
  return summary && summary.snapshotDigest === revision.snapshot?.digest ? summary : null;
}
