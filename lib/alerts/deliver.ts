import { after, DAY, MINUTE, now } from '@/lib/platform/clock';
import { db, Prisma, transaction, type AlertChannel, type AlertDelivery } from '@/lib/platform/db';
import { claimLeases, leaseEnd, UNLEASED, type Lease } from './lease';
import { retryTime, type SendError } from './send/parcel';
import { send } from './send/send';

const GIVE_UP_AFTER = 3 * DAY;
const REFRESH_EVERY = MINUTE;
/** Short, so that a new page finds at once that the receiver is back. Each message has its own longer backoff. */
const REST = 2000;

/** For a delivery aliased `d`: its time has come, and nothing earlier on its subject waits. */
function isDue(): Prisma.Sql {
  return Prisma.sql`d.status = 'pending' AND d."nextAttemptAt" <= ${now()} AND NOT EXISTS (
    SELECT 1 FROM "AlertDelivery" e
    WHERE e."channelId" = d."channelId" AND e.key = d.key AND e.seq < d.seq AND e.status = 'pending')`;
}

/** Takes the lease of every channel that has something to send and no other worker. */
export function claimChannels(): Promise<Lease[]> {
  return claimLeases(
    'AlertChannel',
    Prisma.sql`t.kind = 'alertmanager' AND coalesce(t."refreshedAt" <= ${after(now(), -REFRESH_EVERY)}, TRUE)
      OR EXISTS (SELECT 1 FROM "AlertDelivery" d WHERE d."channelId" = t.id AND ${isDue()})`,
  );
}

/** A page goes before a backlog of other news. */
async function nextDue(channelId: string): Promise<AlertDelivery | undefined> {
  const rows = await db().$queryRaw<AlertDelivery[]>`
    SELECT d.* FROM "AlertDelivery" d WHERE d."channelId" = ${channelId} AND ${isDue()}
    ORDER BY d.topic <> 'critical', d.seq LIMIT 1`;
  return rows[0];
}

function standingAfter(failure: SendError | null): Prisma.AlertChannelUpdateManyMutationInput {
  if (!failure) return { failures: 0, problem: null, restsUntil: null };
  const { isFinal, waitMs = REST } = failure.advice;
  return { failures: { increment: 1 }, problem: failure.message, restsUntil: isFinal ? null : after(now(), waitMs) };
}

async function attempt(channel: AlertChannel, delivery: AlertDelivery): Promise<void> {
  const failure = await send(channel, [delivery]);
  const attempts = delivery.attempts + 1;
  const isOver = !failure || failure.advice.isFinal || delivery.createdAt < after(now(), -GIVE_UP_AFTER);
  const outcome = isOver
    ? { status: failure ? 'failed' : 'sent', finishedAt: now() }
    : { nextAttemptAt: retryTime(attempts, failure) };
  await transaction(async (tx) => {
    await tx.alertChannel.updateMany({ where: { id: channel.id }, data: standingAfter(failure) });
    await tx.alertDelivery.updateMany({
      where: { id: delivery.id, status: 'pending' },
      data: { ...outcome, attempts, problem: failure?.message ?? null },
    });
    if (failure || channel.failures === 0) return;
    // The receiver is back, so what waited for it need wait no longer.
    const waiting = { channelId: channel.id, status: 'pending', attempts: { gt: 0 } };
    await tx.alertDelivery.updateMany({ where: waiting, data: { nextAttemptAt: now() } });
  });
}

/** Alertmanager forgets alerts when it restarts, and ends those that are not sent again. */
async function refresh(channel: AlertChannel): Promise<void> {
  const firing = await db().$queryRaw<AlertDelivery[]>`
    SELECT d.* FROM "FiringAlert" f, LATERAL (
      SELECT * FROM "AlertDelivery" WHERE "channelId" = ${channel.id} AND key = f.key ORDER BY seq DESC LIMIT 1) d
    WHERE d.state = 'firing' AND d.status <> 'pending'`;
  const standing = firing.length > 0 ? standingAfter(await send(channel, firing)) : {};
  await db().alertChannel.updateMany({ where: { id: channel.id }, data: { ...standing, refreshedAt: now() } });
}

function needsRefresh({ kind, refreshedAt }: AlertChannel): boolean {
  return kind === 'alertmanager' && (!refreshedAt || refreshedAt <= after(now(), -REFRESH_EVERY));
}

/** Sends what is due on a claimed channel, one message at a time, then gives the lease back. */
export async function serveChannel(lease: Lease, signal?: AbortSignal): Promise<void> {
  try {
    while (!signal?.aborted) {
      const [channel] = await db().alertChannel.updateManyAndReturn({
        where: { ...lease, enabled: true, OR: [{ restsUntil: null }, { restsUntil: { lte: now() } }] },
        data: { leasedUntil: leaseEnd() },
      });
      if (!channel) return;
      const delivery = await nextDue(channel.id);
      if (delivery) await attempt(channel, delivery);
      else if (needsRefresh(channel)) await refresh(channel);
      else return;
    }
  } finally {
    await db().alertChannel.updateMany({ where: lease, data: UNLEASED });
  }
}
