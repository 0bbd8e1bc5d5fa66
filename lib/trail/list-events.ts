import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { serverRefs } from '@/lib/inventory/server-refs';
import { db } from '@/lib/platform/db';
import { oneOf, toPage, type Page } from '@/lib/platform/paging';
import { labelOfEvent } from './events';
import type { TrailEventView, trailQuerySchema } from './schemas';

export async function listEvents(
  actor: Actor,
  query: z.output<typeof trailQuerySchema>,
): Promise<Page<TrailEventView>> {
  authorize(actor, 'trail:read');
  const where = { type: oneOf(query.type), serverId: oneOf(query.serverId), actorId: oneOf(query.actorId) };
  const [events, total] = await Promise.all([
    db().trailEvent.findMany({
      where: { ...where, seq: query.cursor ? { lte: BigInt(query.cursor) } : undefined },
      orderBy: { seq: 'desc' },
      take: query.limit + 1,
    }),
    db().trailEvent.count({ where }),
  ]);
  const serverOf = await serverRefs(events);

  const rows = events.map((event) => ({ ...event, id: String(event.seq) }));
  return toPage(rows, total, query, (event) => ({
    id: event.id,
    at: event.at.toISOString(),
    type: event.type,
    label: labelOfEvent(event.type),
    actorId: event.actorId,
    actorName: event.actorName,
    server: serverOf(event.serverId),
    payload: event.payload === null ? null : JSON.parse(event.payload),
    hash: event.hash,
  }));
}
