import { now } from '@/lib/platform/clock';
import { PREPARED, type Tx } from '@/lib/platform/db';
import { canonicalJson, sha256 } from '@/lib/platform/hash';
import { chainHash } from './chain-hash';
import type { EventType } from './events';

export interface PendingEvent {
  type: EventType;
  serverId: string | null;
  actorId: string | null;
  actorName: string;
  payload: unknown;
}

export async function appendEvents(tx: Tx, events: PendingEvent[]): Promise<void> {
  if (events.length === 0) return;
  const [head] = await tx.$queryRaw<[{ seq: bigint; hash: string }]>`SELECT seq, hash FROM "TrailHead" FOR UPDATE`;
  let { seq, hash } = head;
  const at = now();

  const data = events.map((event) => {
    const payload = canonicalJson(event.payload);
    const link = { ...event, seq: ++seq, at, payload, payloadHash: sha256(payload) };
    hash = chainHash(hash, link);
    return { ...link, hash };
  });
  // One statement, as every other writer waits until this transaction ends.
  const column = (name: keyof (typeof data)[number]): unknown[] => data.map((event) => event[name]);
  await tx.$executeRaw`${PREPARED}
    WITH moved AS (UPDATE "TrailHead" SET seq = ${seq}, hash = ${hash})
    INSERT INTO "TrailEvent" (at, seq, type, "actorId", "actorName", "serverId", payload, "payloadHash", hash)
    SELECT ${at}, * FROM unnest(${column('seq')}::bigint[], ${column('type')}::text[], ${column('actorId')}::text[],
      ${column('actorName')}::text[], ${column('serverId')}::text[], ${column('payload')}::text[],
      ${column('payloadHash')}::text[], ${column('hash')}::text[])`;
}
