import type { z } from 'zod';
import { db, type Prisma } from '@/lib/platform/db';
import { containing, facetOf, oneOf, pageArgs, toPage } from '@/lib/platform/paging';
import { readSettings } from '@/lib/settings/read-settings';
import { coverageCutoff, coveredWhere, fleetWhere } from './filter';
import { SERVER_INCLUDE, type LoadedServer } from './load-server';
import type { serverPageSchema, serverQuerySchema } from './schemas';
import { summarizer } from './summarize';

type Query = z.output<typeof serverQuerySchema>;

const ORDERS: Record<Query['sort'], Prisma.ServerOrderByWithRelationInput[]> = {
  name: [{ name: 'asc' }],
  '-name': [{ name: 'desc' }],
  added: [{ createdAt: 'asc' }, { id: 'asc' }],
  '-added': [{ createdAt: 'desc' }, { id: 'desc' }],
};

export async function listServers(query: Query): Promise<z.output<typeof serverPageSchema>> {
  const cutoff = coverageCutoff(await readSettings());
  const where = (without: Partial<Query> = {}): Prisma.ServerWhereInput => {
    const { q, name, kind, covered, ...fleet } = { ...query, ...without };
    return {
      name,
      AND: [
        fleetWhere(fleet),
        kind.length > 0 ? { live: { kind: oneOf(kind) } } : {},
        covered === undefined ? {} : coveredWhere(covered, cutoff),
        q ? { OR: [{ name: containing(q) }, { publisher: containing(q) }, { live: { target: containing(q) } }] } : {},
      ],
    };
  };

  const [rows, total, stages, kinds, owners] = await Promise.all([
    db().server.findMany({ where: where(), include: SERVER_INCLUDE, orderBy: ORDERS[query.sort], ...pageArgs(query) }),
    db().server.count({ where: where() }),
    db().server.groupBy({ by: ['stage'], where: where({ stage: [] }), _count: true }),
    db().revision.groupBy({ by: ['kind'], where: { liveOf: { is: where({ kind: [] }) } }, _count: true }),
    db().server.groupBy({ by: ['ownerId'], where: where({ ownerId: [] }), _count: true }),
  ]);
  const servers = rows as LoadedServer[];
  return {
    ...toPage(servers, total, query, await summarizer(servers)),
    facets: { stage: facetOf(stages, 'stage'), kind: facetOf(kinds, 'kind'), ownerId: facetOf(owners, 'ownerId') },
  };
}
