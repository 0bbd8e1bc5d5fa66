import type { Tx } from '@/lib/platform/db';
import type { PendingEvent } from '@/lib/trail/append-events';
import type { EventPayload } from '@/lib/trail/events';
import { syncFindingAlerts } from './sources/findings';
import { announceRequest } from './sources/requests';
import { announceStageChange, isStageChange } from './sources/stages';

const movesFinding = ({ type }: PendingEvent): boolean => type.startsWith('finding.') && type !== 'finding.commented';

/** Keeps a server's messages in the order of their commits. Not every cause holds the server's own lock. */
export async function lockAlertsOf(tx: Tx, serverId: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('gatehouse:alerts'), hashtext(${serverId}))`;
}

function moveIn(events: PendingEvent[]): 'suspended' | 'resumed' | undefined {
  const types = events.map(({ type }) => type);
  if (types.includes('server.suspended')) return 'suspended';
  return types.includes('server.reinstated') ? 'resumed' : undefined;
}

/** Writes the alerts that a transaction's trail events call for, in that same transaction. */
export async function followEvents(tx: Tx, events: PendingEvent[]): Promise<void> {
  const byServer = new Map<string, PendingEvent[]>();
  for (const event of events) {
    if (!event.serverId || !(movesFinding(event) || isStageChange(event))) continue;
    const own = byServer.get(event.serverId) ?? [];
    byServer.set(event.serverId, own);
    own.push(event);
  }
  // In one order, so that two transactions cannot wait for each other.
  for (const [serverId, own] of [...byServer].sort(([a], [b]) => (a < b ? -1 : 1))) {
    await lockAlertsOf(tx, serverId);
    await syncFindingAlerts(tx, serverId, moveIn(own));
    for (const event of own.filter(isStageChange)) await announceStageChange(tx, serverId, event);
  }
  for (const { type, payload } of events) {
    if (type === 'request.opened') await announceRequest(tx, (payload as EventPayload<typeof type>).requestId);
  }
}
