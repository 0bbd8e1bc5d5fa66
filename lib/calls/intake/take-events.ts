import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { isDeeperThan } from '@/lib/platform/json-depth';
import { noteOutsideGateway } from '@/lib/gateway/enforcement/enforcement';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError, found, isAppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { completeEvent } from '../complete-event';
import type { CallEvent } from '../event';
import { hashPayload, loadHashKey } from '../hash-payload';
import { insertEvents } from '../insert-events';
import { approvalAt, readHistory } from './approval-at';
import { mapEvent, type Mapped } from './map-event';
import type { Receipt } from './schemas';
import { sourceView } from './sources';

const MAX_DEPTH = 64;

function remembering<Value>(load: (key: string) => Promise<Value>): (key: string) => Promise<Value> {
  const known = new Map<string, Promise<Value>>();
  return (key) => known.get(key) ?? (known.set(key, load(key)).get(key) as Promise<Value>);
}

/** For one batch: what was in force for an event's server at the event's time. */
function contextReader(): (event: Mapped) => Promise<Partial<CallEvent>> {
  const serverNamed = remembering((name) =>
    db().server.findFirst({ where: { OR: [{ name }, { id: name }] }, select: { id: true } }),
  );
  const historyOf = remembering(readHistory);
  const hashesIn = remembering(
    async (id) => new Map((await readSnapshot(db(), id)).tools.map(({ name, hash }) => [name, hash])),
  );
  return async ({ server: name, at, tool }) => {
    const server = await serverNamed(storable(name.slice(0, 500)));
    if (!server)
      throw new AppError('invalid', 'The inventory has no such server. Add it, or name it in the mapping’s servers.');
    const approval = approvalAt(await historyOf(server.id), at);
    if (!approval) return { serverId: server.id };
    const schemaHash = tool ? (await hashesIn(approval.snapshotId)).get(tool) : null;
    return { serverId: server.id, approvalId: approval.id, policyVersion: String(approval.policyVersion), schemaHash };
  };
}

/** Stores the events that can be read, once each however often they are sent, and says what is wrong with the rest. */
export async function takeEvents(actor: Actor, sourceId: string, given: unknown[]): Promise<Receipt> {
  authorize(actor, 'calls:send');
  const { name: source, mapping } = sourceView(
    found(await db().callSource.findUnique({ where: { id: sourceId } }), 'source'),
  );
  await loadHashKey();
  const contextOf = contextReader();
  const events = new Map<string, CallEvent>();
  const refused: Receipt['refused'] = [];
  for (const [index, raw] of given.entries()) {
    try {
      if (isDeeperThan(raw, MAX_DEPTH)) throw new AppError('invalid', `It is nested more than ${MAX_DEPTH} deep.`);
      const mapped = mapEvent(raw, mapping);
      const id = digestOf([source, mapped.sourceEventId ?? hashPayload(raw)]).slice(-32);
      const event = completeEvent({ ...mapped, ...(await contextOf(mapped)), id, source });
      if (!events.has(id)) events.set(id, event);
    } catch (error) {
      if (!isAppError(error)) throw error;
      refused.push({ index, message: error.message });
    }
  }
  const stored = await insertEvents([...events.values()]);
  await noteOutsideGateway(
    source,
    [...events.values()].flatMap(({ serverId }) => serverId ?? []),
  );
  // A forwarder whose every event is refused delivers nothing.
  if (events.size > 0 || given.length === 0)
    await db().callSource.updateMany({ where: { id: sourceId }, data: { lastBatchAt: now() } });
  return { stored, repeated: given.length - refused.length - stored, refused };
}
