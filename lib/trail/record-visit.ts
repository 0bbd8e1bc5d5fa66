import { after, MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import type { EventPayload, EventType } from './events';
import { doWork, nameOf, type Author } from './work';

const ONE_VISIT = 15 * MINUTE;

/** For a reading that pages repeat as they poll and reload: one event stands for a visit. */
export async function recordVisit<Type extends EventType>(
  author: Author,
  type: Type,
  serverId: string,
  payload: EventPayload<Type>,
): Promise<void> {
  const same = { type, serverId, actorId: author.id, actorName: nameOf(author) };
  const where = { ...same, payloadHash: digestOf(payload), at: { gt: after(now(), -ONE_VISIT) } };
  if (await db().trailEvent.findFirst({ where, orderBy: { seq: 'desc' }, select: { seq: true } })) return;
  await doWork(author, async ({ record }) => record(type, serverId, payload));
}
