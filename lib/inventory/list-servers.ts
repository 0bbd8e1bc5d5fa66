import type { z } from 'zod';
import { db, Prisma } from '@/lib/platform/db';
import { facetsOf, toPage } from '@/lib/platform/paging';
import { allOf, among, findInOrder, likePattern, type Order } from '@/lib/platform/sql';
import { readSettings } from '@/lib/settings/read-settings';
import { coverageCutoff, coveredSince, inFleet } from './filter';
import { SERVER_INCLUDE, type LoadedServer } from './load-server';
import type { serverPageSchema, serverQuerySchema } from './schemas';
import { summarizer } from './summarize';

type Query = z.output<typeof serverQuerySchema>;

const ORDERS: Record<Query['sort'], Order> = {
  name: { by: 's.name', from: 's.name >= c.name' },
  '-name': { by: 's.name DESC', from: 's.name <= c.name' },
  added: { by: 's."createdAt", s.id', from: '(s."createdAt", s.id) >= (c."createdAt", c.id)' },
  '-added': { by: 's."createdAt" DESC, s.id DESC', from: '(s."createdAt", s.id) <= (c."createdAt", c.id)' },
};

/** FROM and WHERE, for servers `s` with their live revisions `v`. */
function matching({ q, name, kind, covered, ...fleet }: Query, cutoff: Date): Prisma.Sql {
  const text = q && likePattern(q);
  return Prisma.sql`FROM "Server" s JOIN "Revision" v ON v.id = s."liveId" WHERE ${allOf([
    inFleet(fleet),
    among(Prisma.sql`v.kind`, kind),
    name !== undefined && Prisma.sql`s.name = ${name}`,
    covered !== undefined && Prisma.sql`${coveredSince(cutoff)} = ${covered}`,
    text && Prisma.sql`s.name ILIKE ${text} OR s.publisher ILIKE ${text} OR v.target ILIKE ${text}`,
  ])}`;
}

async function findServers(query: Query, cutoff: Date): Promise<LoadedServer[]> {
  const { sort, cursor, limit } = query;
  const page = { matching: matching(query, cutoff), order: ORDERS[sort], cursor, take: limit + 1 };
  const rows = await findInOrder({ table: 'Server', alias: 's', ...page }, (ids) =>
    db().server.findMany({ where: { id: { in: ids } }, include: SERVER_INCLUDE }),
  );
  return rows as LoadedServer[];
}

export async function listServers(query: Query): Promise<z.output<typeof serverPageSchema>> {
  const cutoff = coverageCutoff(await readSettings());
  const [servers, groups] = await Promise.all([
    findServers(query, cutoff),
    db().$queryRaw<{ stage: string; listed: boolean; kind: string; ownerId: string; count: number }[]>`
      SELECT s.stage, s.stage = 'intake' AND s.listed AS listed, v.kind, coalesce(s."ownerId", 'none') AS "ownerId", count(*)::int
      ${matching({ ...query, stage: [], kind: [], ownerId: [] }, cutoff)} GROUP BY 1, 2, 3, 4`,
  ]);
  const { total, facets } = facetsOf(groups, ['stage', 'kind', 'ownerId'], query, (group, facet) =>
    facet === 'stage' && group.listed ? [group.stage, 'listed'] : [group[facet]],
  );
  return { ...toPage(servers, total, query, await summarizer(servers)), facets };
}
