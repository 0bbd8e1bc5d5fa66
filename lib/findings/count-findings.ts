import { SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { db } from '@/lib/platform/db';
import { OPEN_STATUSES } from './lifecycle';

export function bySeverity<Value>(valueOf: (severity: Severity) => Value): Record<Severity, Value> {
  return Object.fromEntries(SEVERITIES.map((severity) => [severity, valueOf(severity)])) as Record<Severity, Value>;
}

/** One query for all of these revisions; returns the look-up. */
export async function countOpenFindings(revisionIds: string[]): Promise<(id: string) => Record<Severity, number>> {
  const groups = await db().finding.groupBy({
    by: ['revisionId', 'severity'],
    where: { revisionId: { in: revisionIds }, status: { in: OPEN_STATUSES } },
    _count: true,
  });
  return (id) =>
    bySeverity(
      (severity) => groups.find((group) => group.revisionId === id && group.severity === severity)?._count ?? 0,
    );
}
