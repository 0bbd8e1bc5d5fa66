import type { z } from 'zod';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { UNFINISHED, type runQuerySchema } from '@/lib/runs/schemas';
import { unheld, type Batch } from './batch';
import type { RunDayView } from './schemas';

/** One statement, so that a run is always in exactly one of the two tables. */
export async function foldRuns(batch: Batch): Promise<number> {
  const { tx, before, limit } = batch;
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH folded AS (
      DELETE FROM "Run" WHERE id IN (
        SELECT r.id FROM "Run" r JOIN "Revision" v ON v.id = r."revisionId"
        WHERE r."createdAt" < ${before} AND r.status <> ALL(${UNFINISHED}) AND r.fence <> v."committedFence"
          AND ${unheld('v."serverId"', batch)}
        ORDER BY r."createdAt" LIMIT ${limit})
      RETURNING "revisionId", "createdAt", status, problem, "resultSetDigest"
    ), failing AS MATERIALIZED (
      SELECT digest FROM "ResultSet"
      WHERE digest IN (SELECT "resultSetDigest" FROM folded) AND checks @> '[{"outcome": "fail"}]'
    ), added AS (
      INSERT INTO "RunDay" AS d (id, "revisionId", day, complete, incomplete, superseded, failing, problem)
      SELECT gen_random_uuid(), "revisionId", ("createdAt" AT TIME ZONE 'UTC')::date,
        count(*) FILTER (WHERE status = 'complete'),
        count(*) FILTER (WHERE status = 'incomplete'),
        count(*) FILTER (WHERE status = 'superseded'),
        count(*) FILTER (WHERE "resultSetDigest" IN (SELECT digest FROM failing)),
        (array_agg(problem ORDER BY "createdAt" DESC) FILTER (WHERE problem IS NOT NULL))[1]
      FROM folded GROUP BY 2, 3
      ON CONFLICT ("revisionId", day) DO UPDATE SET
        complete = d.complete + excluded.complete, incomplete = d.incomplete + excluded.incomplete,
        superseded = d.superseded + excluded.superseded, failing = d.failing + excluded.failing,
        problem = coalesce(excluded.problem, d.problem)
    )
    SELECT count(*)::int AS count FROM folded`;
  return count;
}

export async function listRunDays(serverId: string, query: z.output<typeof runQuerySchema>): Promise<Page<RunDayView>> {
  found(await db().server.findUnique({ where: { id: serverId }, select: { id: true } }), 'server');
  const where = { revision: { serverId, id: query.revisionId } };
  const rows = await db().runDay.findMany({
    where,
    include: { revision: { select: { id: true, number: true } } },
    omit: { revisionId: true },
    orderBy: [{ day: 'desc' }, { id: 'desc' }],
    ...pageArgs(query),
  });
  const total = await db().runDay.count({ where });
  return toPage(rows, total, query, (row) => ({ ...row, day: row.day.toISOString().slice(0, 10) }));
}
