import type { z } from 'zod';
import type { Suite } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { ruleTitle } from '@/lib/findings/views';
import { db, Prisma, type Repair } from '@/lib/platform/db';
import { toPage, type Page, type PageQuery } from '@/lib/platform/paging';
import type { CountedResult, countedResultQuerySchema, repairQuerySchema, RepairView } from './schemas';
import { among, countedResults, mttrSeverities, repairsIn, resolveScope } from './scope';

/** One page of a query's rows, newest id first. */
async function pageOfRows<Row extends { id: string }>(
  rows: Prisma.Sql,
  { cursor, limit }: PageQuery,
): Promise<[Row[], number]> {
  const from = cursor ? Prisma.sql`id COLLATE "C" <= ${cursor}` : Prisma.sql`TRUE`;
  const [page, [{ total }]] = await Promise.all([
    db().$queryRaw<Row[]>`SELECT * FROM (${rows}) listed WHERE ${from} ORDER BY id COLLATE "C" DESC LIMIT ${limit + 1}`,
    db().$queryRaw<[{ total: number }]>`SELECT count(*)::int AS total FROM (${rows}) listed`,
  ]);
  return [page, total];
}

interface ResultRow {
  id: string;
  serverId: string;
  serverName: string;
  rule: string;
  suite: Suite;
  changedAt: Date;
  failed: boolean;
}

export async function listCountedResults(
  query: z.output<typeof countedResultQuerySchema>,
): Promise<Page<CountedResult>> {
  const wanted = query.counted ? Prisma.sql`failed = ${query.counted === 'failed'}` : Prisma.sql`TRUE`;
  // The id leads with the outcome, which puts failures first.
  const [rows, total] = await pageOfRows<ResultRow>(
    Prisma.sql`SELECT concat_ws(':', failed::int, "serverId", rule) AS id, *
      FROM (${countedResults(await resolveScope(query))}) counted WHERE ${wanted}`,
    query,
  );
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
  const [rows, total] = await pageOfRows<Repair & { serverName: string; message: string; hours: number }>(
    Prisma.sql`SELECT repairs.*, f.message FROM (${repairsIn(scope)}) repairs JOIN "Finding" f ON f.id = repairs."findingId"
      WHERE ${among(Prisma.sql`repairs.severity`, mttrSeverities(scope))}`,
    query,
  );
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
