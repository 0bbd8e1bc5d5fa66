import { after, DAY, now } from '@/lib/platform/clock';
import { configuredGatewayUrl } from '@/lib/platform/config';
import { db, type Tx } from '@/lib/platform/db';

export const GATEWAY_BEAT_MS = 10_000;
const MISSED_BEATS = 3;

/** Each gateway process calls it once it listens, and then every `GATEWAY_BEAT_MS`. `url` is its public address. */
export async function recordGatewayBeat(id: string, url: string): Promise<void> {
  const beat = { url, seenAt: now() };
  await db().gatewayProcess.upsert({ where: { id }, create: { id, ...beat }, update: beat });
  await db().gatewayProcess.deleteMany({ where: { seenAt: { lt: after(now(), -DAY) } } });
}

/** For a process that stops in good order. */
export async function endGatewayBeat(id: string): Promise<void> {
  await db().gatewayProcess.deleteMany({ where: { id } });
}

/** The address of a gateway that is running, or null. */
export async function runningGatewayUrl(tx: Tx = db()): Promise<string | null> {
  const where = { seenAt: { gt: after(now(), -MISSED_BEATS * GATEWAY_BEAT_MS) } };
  return (await tx.gatewayProcess.findFirst({ where, orderBy: { seenAt: 'desc' } }))?.url ?? null;
}

/** Running or not, so that clients are not sent round the gateway while it is down. Null if none is known. */
export async function knownGatewayUrl(tx: Tx): Promise<string | null> {
  return (await tx.gatewayProcess.findFirst({ orderBy: { seenAt: 'desc' } }))?.url ?? configuredGatewayUrl();
}

export function endpointOf(gatewayUrl: string, serverName: string): string {
  return `${gatewayUrl.replace(/\/+$/, '')}/mcp/${encodeURIComponent(serverName)}`;
}
