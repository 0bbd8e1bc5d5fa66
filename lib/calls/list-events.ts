import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { can, type Actor } from '@/lib/access/permissions';
import { serverRefs } from '@/lib/inventory/server-refs';
import { db, type CallEvent, type Prisma } from '@/lib/platform/db';
import { oneOf, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import type { CallEventView, callQuerySchema } from './schemas';

/** Counting further would read the whole log. */
const COUNTED = 10_000;
const SEARCHED = ['id', 'traceId', 'sessionId', 'tool', 'actor', 'workload', 'control', 'source'] as const;

/** An owner sees only their own servers' events. */
export async function visibleEvents(actor: Actor): Promise<Prisma.CallEventWhereInput> {
  authorize(actor, 'calls:read');
  if (can(actor, 'calls:read', { ownerId: null })) return {};
  const own = await db().server.findMany({ where: { ownerId: actor.id }, select: { id: true } });
  return { serverId: { in: own.map(({ id }) => id) } };
}

export async function viewerOf(rows: CallEvent[]): Promise<(row: CallEvent) => CallEventView> {
  const serverOf = await serverRefs(rows);
  return ({ seq, serverId, at, ...event }) =>
    ({ ...event, at: at.toISOString(), server: serverOf(serverId) }) as CallEventView;
}

export async function listEvents(actor: Actor, query: z.output<typeof callQuerySchema>): Promise<Page<CallEventView>> {
  const { serverId, kind, outcome, q, synthetic } = query;
  const where: Prisma.CallEventWhereInput = {
    ...{ AND: await visibleEvents(actor), serverId, kind: oneOf(kind), outcome: oneOf(outcome) },
    synthetic: synthetic === 'show' ? undefined : synthetic === 'only',
    OR: q ? SEARCHED.map((field) => ({ [field]: q })) : undefined,
  };
  const [rows, total] = await Promise.all([
    db().callEvent.findMany({ where, orderBy: [{ at: 'desc' }, { id: 'desc' }], ...pageArgs(query) }),
    db().callEvent.count({ where, take: COUNTED }),
  ]);
  return toPage(rows, total, query, await viewerOf(rows));
}
