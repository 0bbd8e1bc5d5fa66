import { can, type Actor } from '@/lib/access/permissions';
import { visibleEvents } from '@/lib/calls/list-events';
import { db } from '@/lib/platform/db';
import type { Found, SearchQuery } from './schemas';

/** Pages show a digest's first twelve digits. */
const DIGEST = /^(?:sha256:)?([0-9a-f]{8,64})$/i;
const CALL_IDS = { traceId: 'Trace', sessionId: 'Session' } as const;

export async function findTraces({ q }: SearchQuery, actor: Actor): Promise<Found[]> {
  if (!can(actor, 'calls:read')) return [];
  const visible = await visibleEvents(actor);
  const found: Found[] = [];
  for (const [field, detail] of Object.entries(CALL_IDS)) {
    // Without an order, which would tempt the planner away from the field's index.
    if (await db().callEvent.count({ where: { ...visible, [field]: q } })) {
      found.push({ title: q, detail, path: `/calls/investigate?${new URLSearchParams({ [field]: q })}` });
    }
  }
  return found;
}

/** By digest, or by the id of an approval of it. */
export async function findSnapshots({ q, limit }: SearchQuery): Promise<Found[]> {
  const digits = DIGEST.exec(q)?.[1]?.toLowerCase();
  const approval = await db().approval.findUnique({ where: { id: q }, select: { snapshotId: true } });
  if (!digits && !approval) return [];
  const snapshots = await db().snapshot.findMany({
    where: approval ? { id: approval.snapshotId } : { digest: { startsWith: `sha256:${digits}` } },
    select: { digest: true, server: { select: { id: true, name: true } } },
    orderBy: { createdAt: 'desc' },
    distinct: 'serverId',
    take: limit,
  });
  return snapshots.map(({ digest, server }) => ({
    title: server.name,
    detail: digest,
    path: `/servers/${server.id}/history`,
  }));
}
