import { coverageCutoff, coveredSince, inFleet } from '@/lib/inventory/filter';
import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db, Prisma, transaction, type Tx } from '@/lib/platform/db';
import { takeTurn } from '@/lib/platform/lock';
import { among } from '@/lib/platform/sql';
import { readSettings } from '@/lib/settings/read-settings';
import { startOfDay, type Scope } from './scope';
import { ALL_SUITES, refreshTallies } from './tallies';

export interface Tally {
  passed: number;
  failed: number;
  critical: number;
  covered: number;
  servers: number;
}

export const EVERYONE = 'all';

/** Adds up a day's rows by stage and owner, so that a year's trend reads no row of any single server. */
async function sumDay(tx: Tx, day: Date): Promise<void> {
  await tx.postureSum.deleteMany({ where: { day } });
  await tx.$executeRaw`
    WITH shares AS (
      SELECT owner, d.* FROM "PostureDay" d, unnest(ARRAY[coalesce("ownerId", 'none'), ${EVERYONE}]) AS owner
      WHERE day = ${day}::date
    ), by_suite AS (
      SELECT owner, stage, listed, key, jsonb_build_object('passed', sum((value -> 'passed')::int),
        'failed', sum((value -> 'failed')::int), 'critical', sum((value -> 'critical')::int)) AS counts
      FROM shares, jsonb_each(suites) GROUP BY 1, 2, 3, 4
    )
    INSERT INTO "PostureSum" ("ownerId", day, stage, listed, servers, covered, passed, failed, critical, suites)
    SELECT owner, ${day}::date, stage, listed, servers, covered, passed, failed, critical, coalesce(suites, '{}')
    FROM (
      SELECT owner, stage, listed, count(*) AS servers, count(*) FILTER (WHERE covered) AS covered,
        sum(passed) AS passed, sum(failed) AS failed, sum(critical) AS critical
      FROM shares GROUP BY 1, 2, 3
    ) totals
    LEFT JOIN (SELECT owner, stage, listed, jsonb_object_agg(key, counts) AS suites FROM by_suite GROUP BY 1, 2, 3) suites
      USING (owner, stage, listed)`;
}

/** Rewrites today's rows, so that each past day holds the last state that was seen on it. */
export async function recordToday(): Promise<void> {
  const day = startOfDay(now());
  const cutoff = coverageCutoff(await readSettings());
  await refreshTallies();
  await transaction(async (tx) => {
    await takeTurn(tx, 'posture');
    const changed = await tx.$executeRaw`
      INSERT INTO "PostureDay" AS d (day, "serverId", stage, "ownerId", listed, covered, passed, failed, critical, suites)
      SELECT ${day}::date, s.id, s.stage, s."ownerId", s.listed, ${coveredSince(cutoff)},
        coalesce(t.passed, 0), coalesce(t.failed, 0), coalesce(t.open[1], 0), coalesce((
          SELECT jsonb_object_agg(suite, jsonb_build_object('passed', passed, 'failed', failed, 'critical', open[1]))
          FROM "SuiteTally" WHERE "revisionId" = v.id AND suite <> ${ALL_SUITES}), '{}')
      FROM "Server" s JOIN "Revision" v ON v.id = s."liveId"
      LEFT JOIN "SuiteTally" t ON t."revisionId" = v.id AND t.suite = ${ALL_SUITES}
      WHERE ${among(Prisma.sql`s.stage`, AUDITED_STAGES)} OR s."stageSince" >= ${day}
      ON CONFLICT (day, "serverId") DO UPDATE
      SET (stage, "ownerId", listed, covered, passed, failed, critical, suites) = (excluded.stage, excluded."ownerId",
        excluded.listed, excluded.covered, excluded.passed, excluded.failed, excluded.critical, excluded.suites)
      WHERE d IS DISTINCT FROM excluded`;
    if (changed > 0) await sumDay(tx, day);
  });
}

/** By day. A server counts under the stage and owner that it had then. */
export async function pastDays(scope: Scope): Promise<Map<string, Tally>> {
  const total = (field: 'passed' | 'failed' | 'critical'): Prisma.Sql => {
    const inSuites = [...new Set(scope.suite)].map(
      (suite) => Prisma.sql`coalesce((s.suites -> ${suite}::text ->> ${field}::text)::int, 0)`,
    );
    return Prisma.sql`sum(${inSuites.length > 0 ? Prisma.join(inSuites, ' + ') : Prisma.raw(`s.${field}`)})::int`;
  };
  const owners = scope.ownerId.length > 0 ? scope.ownerId.filter((id) => id !== EVERYONE) : [EVERYONE];
  const source =
    scope.serverId.length > 0
      ? Prisma.sql`count(*)::int AS servers, count(*) FILTER (WHERE s.covered)::int AS covered
          FROM "PostureDay" s WHERE ${inFleet(scope, Prisma.sql`s."serverId"`)}`
      : Prisma.sql`sum(s.servers)::int AS servers, sum(s.covered)::int AS covered
          FROM "PostureSum" s WHERE s."ownerId" = ANY(${owners}::text[]) AND ${inFleet({ ...scope, ownerId: [] })}`;
  const rows = await db().$queryRaw<(Tally & { day: string })[]>`
    SELECT s.day::text AS day, ${total('passed')} AS passed, ${total('failed')} AS failed, ${total('critical')} AS critical,
      ${source} AND s.day >= ${scope.since}::date
    GROUP BY s.day`;
  return new Map(rows.map((row) => [row.day, row]));
}
