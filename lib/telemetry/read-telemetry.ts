import type { Footprint } from '@/lib/audit/model/behaviour';
import { hostIn } from '@/lib/audit/model/declared';
import { isReachedByUrl } from '@/lib/audit/model/launch';
import { ACCESS_DAYS, DENIAL_DAYS, RECENT_HOURS, type Telemetry } from '@/lib/audit/model/telemetry';
import { classifyAllowed } from '@/lib/exfiltration/corrections';
import { settingsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { after, DAY, HOUR, now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import type { Signal } from './tally-events';

/** Callers choose tool names and hosts, so there may be any number of them. */
const MAX_ROWS = 5000;

/** What an earlier revision did is not held against this one. */
async function liveSince(tx: Tx, { id: serverId, live }: LoadedServer): Promise<Date> {
  const approvals = await tx.approval.findMany({
    where: { serverId },
    select: { revisionId: true, createdAt: true },
    orderBy: { id: 'asc' },
  });
  const replaced = approvals.findLastIndex(({ revisionId }) => revisionId !== live.id);
  return (replaced < 0 ? undefined : approvals[replaced + 1]?.createdAt) ?? new Date(0);
}

async function classifiedTools(tx: Tx, { id, live }: LoadedServer): Promise<Telemetry['tools']> {
  if (!live.snapshotId) return [];
  const snapshot = await readSnapshot(tx, live.snapshotId);
  return classifyAllowed(
    tx,
    id,
    snapshot,
    snapshot.tools.map(({ name }) => storable(name)),
    null,
  );
}

function knownHosts({ live, approval }: LoadedServer): string[] {
  const { source } = settingsOf(live);
  const footprint = approval?.footprint ? (JSON.parse(approval.footprint) as Footprint) : null;
  return [...(isReachedByUrl(source) ? [hostIn(source.url)] : []), ...(footprint?.destinations ?? [])];
}

async function sourcesOf(tx: Tx, serverId: string): Promise<Telemetry['sources']> {
  const outside = await tx.outsideGateway.findUnique({ where: { serverId } });
  const name = outside?.seenAs ?? outside?.name;
  return name ? tx.callSource.findMany({ where: { name }, select: { name: true, silent: true } }) : [];
}

export async function readTelemetry(tx: Tx, server: LoadedServer): Promise<Telemetry> {
  const at = now();
  const since = await liveSince(tx, server);
  const where = (signal: Signal, window: number, start = since) => ({
    ...{ serverId: server.id, signal, hour: { gt: after(at, -window - HOUR) } },
    lastAt: { gt: after(at, -window), gte: start },
  });
  const hoursAgo = (hour: Date): number => Math.floor((at.getTime() - hour.getTime()) / HOUR);
  const totals = (signal: Signal, window: number) =>
    tx.callTally.groupBy({
      by: ['tool', 'detail'],
      where: where(signal, window),
      _sum: { count: true },
      orderBy: { _sum: { count: 'desc' } },
      take: MAX_ROWS,
    });
  const hourly = async (signal: Signal): Promise<Telemetry['volume']['calls']> => {
    // A promotion widens the audience, and so the history starts again.
    const hours = await tx.callTally.groupBy({
      by: ['hour'],
      where: where(signal, ACCESS_DAYS * DAY, server.stageSince),
      _sum: { count: true },
    });
    return hours.map(({ hour, _sum }) => ({ hoursAgo: hoursAgo(hour), count: _sum.count ?? 0 }));
  };

  const denials = await totals('denied', DENIAL_DAYS * DAY);
  const destinations = await totals('destination', ACCESS_DAYS * DAY);
  const refused = await totals('refused', ACCESS_DAYS * DAY);
  const scopes = await tx.callTally.findMany({
    where: where('scope', ACCESS_DAYS * DAY),
    orderBy: { lastAt: 'desc' },
    take: MAX_ROWS,
  });
  const invalid = await tx.callTally.findMany({
    where: where('invalid', RECENT_HOURS * HOUR),
    orderBy: { count: 'desc' },
    take: 200,
  });
  const forwarded =
    invalid.length > 0 ? await tx.callTally.findMany({ where: where('calls', (RECENT_HOURS + 1) * HOUR) }) : [];
  return {
    tools: denials.length + destinations.length + refused.length > 0 ? await classifiedTools(tx, server) : [],
    denials: denials.map(({ tool, detail, _sum }) => ({ tool, control: detail, count: _sum.count ?? 0 })),
    destinations: destinations.map(({ tool, detail }) => ({ tool, host: detail ?? '' })),
    refusedHosts: refused.flatMap(({ detail }) => detail ?? []),
    knownHosts: knownHosts(server),
    scopeChanges: [
      ...new Map(scopes.toReversed().map(({ caller, detail }) => [caller, detail?.match(/\S+/g) ?? []])).values(),
    ],
    invalid: invalid.map(({ tool, hour, count }) => ({
      ...{ tool, count, hoursAgo: hoursAgo(hour) },
      forwarded: forwarded.find((row) => row.tool === tool && row.hour.getTime() === hour.getTime())?.count ?? 0,
    })),
    volume: { calls: await hourly('calls'), records: await hourly('records') },
    sources: await sourcesOf(tx, server.id),
  };
}
