import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import type { Source } from '@/lib/audit/model/launch';
import { lockServer, settingsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { after, DAY, isoOrNull, now } from '@/lib/platform/clock';
import { db, type Tx } from '@/lib/platform/db';
import { doWork } from '@/lib/trail/work';
import { runningGatewayUrl } from './heartbeat';
import type { Enforcement, ownGatewayInputSchema } from './schemas';

const EVENTS_COUNT_FOR = 7 * DAY;

type Served = Pick<LoadedServer, 'id' | 'live' | 'decoy'>;

const UNSERVED: Partial<Record<Source['type'], string>> = {
  a2a: 'The Gatehouse gateway serves MCP servers, and this is an A2A agent.',
  catalogue: 'It is known only by a saved catalogue, so the gateway has nothing to call.',
};

/** Why no Gatehouse gateway could serve it, or null. */
export function whyUnserved(server: Served): string | null {
  return server.decoy ? null : (UNSERVED[settingsOf(server.live).source.type] ?? null);
}

/** Loads what these servers need in two queries. A company's own gateway comes first, since its clients use that. */
export async function enforcementFor(serverIds: string[], tx: Tx = db()): Promise<(server: Served) => Enforcement> {
  const [url, outside] = await Promise.all([
    runningGatewayUrl(tx),
    tx.outsideGateway.findMany({ where: { serverId: { in: serverIds } } }),
  ]);
  return (server) => {
    const own = outside.find(({ serverId }) => serverId === server.id);
    const seenLately = own?.seenAt && own.seenAt > after(now(), -EVENTS_COUNT_FOR);
    const gateway = own?.name ?? (seenLately ? own.seenAs : null);
    const facts = { gateway, recordedByName: own?.recordedByName ?? null, seenAt: isoOrNull(own?.seenAt) };
    if (gateway) return { ...facts, by: 'own-gateway', reason: null };
    const reason = whyUnserved(server) ?? (url ? null : 'No Gatehouse gateway is running.');
    return { ...facts, by: reason ? null : 'gatehouse', reason };
  };
}

/** For the intake: another gateway has sent events about these servers. */
export async function noteOutsideGateway(name: string, serverIds: string[]): Promise<void> {
  // In one order, so that two batches cannot deadlock.
  const ids = [...new Set(serverIds)].sort();
  await db().$executeRaw`
    INSERT INTO "OutsideGateway" ("serverId", "seenAs", "seenAt")
    SELECT unnest(${ids}::text[]), ${name}, ${now()}::timestamptz
    ON CONFLICT ("serverId") DO UPDATE SET "seenAs" = excluded."seenAs", "seenAt" = excluded."seenAt"`;
}

export async function recordOwnGateway(
  actor: Actor,
  serverId: string,
  { name }: z.output<typeof ownGatewayInputSchema>,
): Promise<void> {
  authorize(actor, 'settings:manage');
  await doWork(actor, async ({ tx, record }) => {
    await lockServer(tx, serverId);
    const data = { name, recordedByName: name && actor.name };
    await tx.outsideGateway.upsert({ where: { serverId }, create: { serverId, ...data }, update: data });
    record('own-gateway.recorded', serverId, { name });
  });
}
