import { STANDING_STATUSES } from '@/lib/findings/lifecycle';
import { PREPARED, Prisma, type Tx } from '@/lib/platform/db';

/** Adds to the totals the findings that audits gave a revision, less false positives and those of `unjudged` rules. */
export function addToTotals(revisionId: Prisma.Sql, unjudged: string[]): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO "FindingTotal" AS t ("serverId", suite, severity, total)
    SELECT f."serverId", f.suite, f.severity, count(*)
    FROM "Finding" f JOIN "Result" r USING ("revisionId", rule)
    WHERE f."revisionId" = ${revisionId} AND r.origin = 'audit'
      AND f.status = ANY(${STANDING_STATUSES}::text[]) AND f.rule <> ALL(${unjudged}::text[])
    GROUP BY 1, 2, 3
    ON CONFLICT ("serverId", suite, severity) DO UPDATE SET total = t.total + excluded.total`;
}

/** In the run's own transaction, so that each run counts exactly once. */
export async function countFindingsOf(tx: Tx, revisionId: string, unjudged: string[]): Promise<void> {
  await tx.$executeRaw`${PREPARED} ${addToTotals(Prisma.sql`${revisionId}`, unjudged)}`;
}
