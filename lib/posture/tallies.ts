import { SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { bySeverity } from '@/lib/findings/count-findings';
import { OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { inFleet, type FleetFilter } from '@/lib/inventory/filter';
import { db, Prisma, transaction } from '@/lib/platform/db';
import { takeTurn } from '@/lib/platform/lock';
import { among } from '@/lib/platform/sql';
import { HAS_FAILED, IS_COUNTED } from './scope';

export const ALL_SUITES = 'all';

type Filter = FleetFilter & { suite: string[] };

export interface Sums {
  passed: number;
  failed: number;
  open: Record<Severity, number>;
  oldest: Record<Severity, Date | null>;
}

/** An array with one element for each severity. */
function perSeverity(element: (rank: number) => string): Prisma.Sql {
  return Prisma.raw(`ARRAY[${SEVERITIES.map((_, rank) => element(rank)).join()}]`);
}

/** Counts again the revisions that triggers have marked. One statement, so it sees a mark exactly when it sees the change. */
export async function refreshTallies(): Promise<void> {
  if (!(await db().staleTally.findFirst())) return;
  await transaction(async (tx) => {
    await takeTurn(tx, 'tallies');
    await tx.$executeRaw`
      WITH marks AS (DELETE FROM "StaleTally" RETURNING "revisionId"),
      stale AS (SELECT DISTINCT "revisionId" FROM marks),
      fresh AS (
        SELECT stale."revisionId", counts.* FROM stale, LATERAL (
          SELECT coalesce(suite, ${ALL_SUITES}) AS suite,
            count(*) FILTER (WHERE NOT failed) AS passed, count(*) FILTER (WHERE failed) AS failed,
            ${perSeverity((rank) => `count(*) FILTER (WHERE rank = ${rank})`)} AS open,
            ${perSeverity((rank) => `min("openedAt") FILTER (WHERE rank = ${rank})`)} AS oldest
          FROM (
            SELECT r.suite, ${HAS_FAILED} AS failed, NULL AS rank, NULL AS "openedAt"
            FROM "Result" r WHERE r."revisionId" = stale."revisionId" AND ${IS_COUNTED}
            UNION ALL
            SELECT suite, NULL, rank, "openedAt" FROM "Finding"
            WHERE "revisionId" = stale."revisionId" AND ${among(Prisma.sql`status`, OPEN_STATUSES)}
          ) items GROUP BY ROLLUP (suite)
        ) counts
      ), emptied AS (
        DELETE FROM "SuiteTally" t USING stale WHERE t."revisionId" = stale."revisionId"
          AND (t."revisionId", t.suite) IN (
            SELECT "revisionId", suite FROM "SuiteTally" JOIN stale USING ("revisionId")
            EXCEPT SELECT "revisionId", suite FROM fresh)
      )
      INSERT INTO "SuiteTally" AS t ("revisionId", suite, passed, failed, open, oldest) SELECT * FROM fresh
      ON CONFLICT ("revisionId", suite) DO UPDATE
      SET (passed, failed, open, oldest) = (excluded.passed, excluded.failed, excluded.open, excluded.oldest)
      WHERE t IS DISTINCT FROM excluded`;
  });
}

/** FROM and WHERE for the tallies `t` of the live revisions of servers `s`. */
export function talliesIn(filter: Filter): Prisma.Sql {
  const suites = filter.suite.length > 0 ? filter.suite : [ALL_SUITES];
  return Prisma.sql`FROM "Server" s JOIN "SuiteTally" t ON t."revisionId" = s."liveId"
    WHERE ${among(Prisma.sql`t.suite`, suites)} AND ${inFleet(filter)}`;
}

/** Up to date with every change that was committed before the call. */
export async function sumTallies(filter: Filter): Promise<Sums> {
  await refreshTallies();
  const [{ passed, failed, open, oldest }] = await db().$queryRaw<
    [{ passed: number; failed: number; open: number[]; oldest: (string | null)[] }]
  >`
    SELECT coalesce(sum(t.passed), 0)::int AS passed, coalesce(sum(t.failed), 0)::int AS failed,
      ${perSeverity((rank) => `coalesce(sum(t.open[${rank + 1}]), 0)::int`)} AS open,
      to_json(${perSeverity((rank) => `min(t.oldest[${rank + 1}])`)}) AS oldest
    ${talliesIn(filter)}`;
  return {
    ...{ passed, failed },
    open: bySeverity((severity) => open[SEVERITIES.indexOf(severity)] ?? 0),
    oldest: bySeverity((severity) => {
      const time = oldest[SEVERITIES.indexOf(severity)];
      return time ? new Date(time) : null;
    }),
  };
}
