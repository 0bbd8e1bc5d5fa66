import type { z } from 'zod';
import type { Suite } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { ruleTitle } from '@/lib/findings/views';
import { db, Prisma, type Repair } from '@/lib/platform/db';
import { toPage, type Page } from '@/lib/platform/paging';
import { among } from '@/lib/platform/sql';
import type { CountedResult, countedResultQuerySchema, repairQuerySchema, RepairView } from './schemas';
import { HAS_FAILED, IS_COUNTED, mttrSeverities, repairsIn, resolveScope } from './scope';
import { sumTallies, talliesIn } from './tallies';

interface ResultRow {
  id: string;
  serverId: string;
  serverName: string;
  rule: string;
  suite: Suite;
  changedAt: Date;
  failed: boolean;
}

/** Failures first. The tallies say which servers have any, so only a page's worth of results is read. */
export async function listCountedResults(
  query: z.output<typeof countedResultQuerySchema>,
): Promise<Page<CountedResult>> {
  const scope = await resolveScope(query);
  const { passed, failed } = await sumTallies(scope);
  const total = query.counted ? { passed, failed }[query.counted] : passed + failed;
  const [fromOutcome = '1', fromServer] = query.cursor?.split(':') ?? [];
  const rows: ResultRow[] = [];
  for (const [outcome, counted] of [
    ['1', 'failed'],
    ['0', 'passed'],
  ] as const) {
    if (outcome > fromOutcome || (query.counted ?? counted) !== counted || rows.length > query.limit) continue;
    const resumes = query.cursor && outcome === fromOutcome;
    const wanted = query.limit + 1 - rows.length;
    // One server more than rows, as the cursor's own may have none left.
    rows.push(
      ...(await db().$queryRaw<ResultRow[]>`
        SELECT * FROM (
          SELECT concat_ws(':', ${outcome}::text, s.id, r.rule) COLLATE "C" AS id, s.id AS "serverId", s.name AS "serverName",
            r.rule, r.suite, r."changedAt", ${counted === 'failed'}::boolean AS failed
          FROM (
            SELECT s.id COLLATE "C" AS id, s.name, s."liveId" ${talliesIn(scope)} AND t.${Prisma.raw(counted)} > 0
              AND ${resumes ? Prisma.sql`s.id COLLATE "C" <= ${fromServer ?? ''}` : Prisma.sql`TRUE`}
            GROUP BY s.id ORDER BY 1 DESC LIMIT ${wanted + 1}
          ) s JOIN "Result" r ON r."revisionId" = s."liveId"
          WHERE ${IS_COUNTED} AND ${HAS_FAILED} = ${counted === 'failed'} AND ${among(Prisma.sql`r.suite`, scope.suite)}
        ) listed
        WHERE ${resumes ? Prisma.sql`id <= ${query.cursor}` : Prisma.sql`TRUE`} ORDER BY id DESC LIMIT ${wanted}`),
    );
  }
  return toPage(rows, total, query, ({ id, serverId, serverName, rule, suite, changedAt, failed }) => ({
    id,
    server: { id: serverId, name: serverName },
    rule,
    title: ruleTitle(rule),
    suite,
    counted: failed ? 'failed' : 'passed',
    since: changedAt.toISOString(),
  }));
}

export async function listRepairs(query: z.output<typeof repairQuerySchema>): Promise<Page<RepairView>> {
  const scope = await resolveScope(query);
  const repairs = Prisma.sql`${repairsIn(scope)} AND ${among(Prisma.sql`s.severity`, mttrSeverities(scope))}`;
  const from = query.cursor ? Prisma.sql`s.id COLLATE "C" <= ${query.cursor}` : Prisma.sql`TRUE`;
  const [rows, [{ total }]] = await Promise.all([
    db().$queryRaw<(Repair & { serverName: string; message: string; hours: number })[]>`
      SELECT page.*, v.name AS "serverName", f.message
      FROM (${repairs} AND ${from} ORDER BY s.id COLLATE "C" DESC LIMIT ${query.limit + 1}) page
      JOIN "Finding" f ON f.id = page."findingId" JOIN "Server" v ON v.id = page."serverId"
      ORDER BY page.id COLLATE "C" DESC`,
    db().$queryRaw<[{ total: number }]>`SELECT count(*)::int AS total FROM (${repairs}) listed`,
  ]);
  return toPage(rows, total, query, (row) => ({
    id: row.id,
    server: { id: row.serverId, name: row.serverName },
    finding: { id: row.findingId, name: row.message },
    severity: row.severity as Severity,
    hours: row.hours,
    openedAt: row.openedAt.toISOString(),
    repairedAt: row.repairedAt.toISOString(),
  }));
}
