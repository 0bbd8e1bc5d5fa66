import { OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { coverageCutoff } from '@/lib/inventory/filter';
import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { readSettings } from '@/lib/settings/read-settings';
import { among, countedResults, inFleet, startOfDay, type Scope } from './scope';

export interface Tally {
  passed: number;
  failed: number;
  critical: number;
  covered: number;
  servers: number;
}

/** Rewrites today's rows, so that each past day holds the last state that was seen on it. */
export async function recordToday(): Promise<void> {
  const fleet = { stage: AUDITED_STAGES, ownerId: [], serverId: [], suite: [] };
  const day = startOfDay(now());
  await db().$executeRaw`
    WITH counts AS (
      SELECT "serverId", suite, (NOT failed)::int AS passed, failed::int AS failed, 0 AS critical
      FROM (${countedResults(fleet)}) counted
      UNION ALL
      SELECT s.id, f.suite, 0, 0, 1 FROM "Server" s JOIN "Finding" f ON f."revisionId" = s."liveId"
      WHERE f.severity = 'critical' AND ${among(Prisma.sql`f.status`, OPEN_STATUSES)}
    ), by_suite AS (
      SELECT "serverId", suite, sum(passed) AS passed, sum(failed) AS failed, sum(critical) AS critical
      FROM counts GROUP BY 1, 2
    ), by_server AS (
      SELECT "serverId", sum(passed) AS passed, sum(failed) AS failed, sum(critical) AS critical,
        jsonb_object_agg(suite, jsonb_build_object('passed', passed, 'failed', failed, 'critical', critical)) AS suites
      FROM by_suite GROUP BY 1
    )
    INSERT INTO "PostureDay" AS d (day, "serverId", stage, "ownerId", covered, passed, failed, critical, suites)
    SELECT ${day}::date, s.id, s.stage, s."ownerId",
      coalesce(v."lastCompleteAt" >= ${coverageCutoff(await readSettings())}, false),
      coalesce(t.passed, 0), coalesce(t.failed, 0), coalesce(t.critical, 0), coalesce(t.suites, '{}')
    FROM "Server" s JOIN "Revision" v ON v.id = s."liveId" LEFT JOIN by_server t ON t."serverId" = s.id
    WHERE ${inFleet(fleet)} OR s."stageSince" >= ${day}
    ORDER BY s.id
    ON CONFLICT (day, "serverId") DO UPDATE
    SET (stage, "ownerId", covered, passed, failed, critical, suites) = (excluded.stage, excluded."ownerId",
      excluded.covered, excluded.passed, excluded.failed, excluded.critical, excluded.suites)
    WHERE d IS DISTINCT FROM excluded`;
}

/** By day. A server counts under the stage and owner that it had then. */
export async function pastDays(scope: Scope): Promise<Map<string, Tally>> {
  const total = (field: 'passed' | 'failed' | 'critical'): Prisma.Sql => {
    const inSuites = [...new Set(scope.suite)].map(
      (suite) => Prisma.sql`coalesce((s.suites -> ${suite}::text ->> ${field}::text)::int, 0)`,
    );
    return Prisma.sql`sum(${inSuites.length > 0 ? Prisma.join(inSuites, ' + ') : Prisma.raw(`s.${field}`)})::int`;
  };
  const rows = await db().$queryRaw<(Tally & { day: string })[]>`
    SELECT s.day::text AS day, count(*)::int AS servers, count(*) FILTER (WHERE s.covered)::int AS covered,
      ${total('passed')} AS passed, ${total('failed')} AS failed, ${total('critical')} AS critical
    FROM "PostureDay" s
    WHERE s.day >= ${scope.since}::date AND ${inFleet(scope, Prisma.sql`s."serverId"`)}
    GROUP BY s.day`;
  return new Map(rows.map((row) => [row.day, row]));
}
