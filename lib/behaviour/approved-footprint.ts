import type { Footprint } from '@/lib/audit/model/behaviour';
import type { Change } from '@/lib/audit/model/change';
import { isDeclared, isDeclaredProgram } from '@/lib/audit/model/declared';
import { differs } from '@/lib/inventory/snapshots';
import { storable } from '@/lib/platform/fields';
import { currentSummaryOf, type Summarised } from './summary';

type Approved = { footprint: string | null } | null;

export function approvedFootprint(approval: Approved): Footprint | undefined {
  return approval?.footprint ? JSON.parse(approval.footprint) : undefined;
}

/** What the revision was seen to reach for that the approval did not know of. */
export function growthOf(revision: Summarised, approval: Approved): Footprint {
  const [seen, approved] = [currentSummaryOf(revision)?.footprint, approvedFootprint(approval)];
  const added = (part: keyof Footprint, covers: typeof isDeclared): string[] =>
    seen && approved
      ? seen[part].filter((name) => !approved[part].includes(name) && !covers(name, approved[part]))
      : [];
  return { destinations: added('destinations', isDeclared), programs: added('programs', isDeclaredProgram) };
}

/** Growth, for the diff that a re-approval decides on. No snapshot shows it. */
export function growthChanges({ destinations, programs }: Footprint): Change[] {
  const change = (area: Change['area'], summary: string, names: string[]): Change[] => {
    const after = storable(names.join('\n'));
    return names.length > 0
      ? [{ area, kind: 'added', tool: null, severity: 'high', summary, before: null, after }]
      : [];
  };
  return [
    ...change('destinations', 'In the sandbox, it reached destinations that it had not when approved.', destinations),
    ...change('programs', 'In the sandbox, it started programs that it had not when approved.', programs),
  ];
}

/** Declared programs are no part of a snapshot either. */
export function declaredProgramChanges(before: string[], after: string[]): Change[] {
  if (after.every((name) => before.includes(name))) return [];
  const summary = 'It declares more programs, so audits will no longer report that it starts them.';
  const texts = { before: before.join('\n'), after: after.join('\n') };
  return [{ area: 'programs', kind: 'changed', tool: null, severity: 'medium', summary, ...texts }];
}

/** Whether a revision was last seen to be, or to do, other than what was approved. */
export function leftApproval(
  revision: Summarised & { snapshot: { parts: unknown } | null },
  approval: (NonNullable<Approved> & { snapshot: { parts: unknown } }) | null,
): boolean {
  return differs(revision.snapshot, approval?.snapshot) || growthChanges(growthOf(revision, approval)).length > 0;
}

/** For a new approval. What the same snapshot did before stays known, so a host that comes and goes alarms once. */
export function footprintToApprove(
  revision: Summarised,
  earlier: (NonNullable<Approved> & { snapshot: { digest: string } }) | null,
): string | null {
  const seen = currentSummaryOf(revision)?.footprint;
  const known = earlier?.snapshot.digest === revision.snapshot?.digest ? approvedFootprint(earlier) : undefined;
  if (!seen && !known) return null;
  const both = (part: keyof Footprint): string[] =>
    [...new Set([...(known?.[part] ?? []), ...(seen?.[part] ?? [])])].sort();
  return JSON.stringify({ destinations: both('destinations'), programs: both('programs') });
}
