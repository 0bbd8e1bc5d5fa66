import { claimLeases, leaseEnd, UNLEASED, type Lease } from '@/lib/alerts/lease';
import { raiseAlert, resolveAlert } from '@/lib/alerts/raise-alert';
import { retryTime, SendError } from '@/lib/alerts/send/parcel';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { db, Prisma, transaction, type Stream, type StreamCursor } from '@/lib/platform/db';
import { READERS, type Entry } from './read-records';
import type { Source } from './schemas';
import { sendRecords } from './send-records';

const STUCK_AFTER = 5 * MINUTE;
const MAX_RECORDS = 500;
const MAX_BYTES = 512 * 1024;
/** After a 413, batches grow again once this many have gone through. */
const GROW_AFTER = 10;

export const stuckAlert = (id: string): string => `stream-stuck:${id}`;
export const rejectedAlert = (id: string): string => `stream-rejected:${id}`;
export const WORKING = { failures: 0, failingSince: null, restsUntil: null, problem: null };

/** Takes the lease of every stream that has something to send and no other worker. */
export function claimStreams(): Promise<Lease[]> {
  return claimLeases(
    'Stream',
    Prisma.sql`EXISTS (
      SELECT FROM "StreamCursor" c WHERE c."streamId" = t.id AND c.seq < CASE c.source
        WHEN 'trail' THEN (SELECT max(seq) FROM "TrailEvent")
        WHEN 'calls' THEN (SELECT max(seq) FROM "CallEvent")
        ELSE (SELECT max(id) FROM "TrailCheckpoint") END)`,
  );
}

function withinSize(entries: Entry[]): Entry[] {
  let bytes = 0;
  return entries.filter(
    ({ record }, n) => (bytes += Buffer.byteLength(JSON.stringify(record))) <= MAX_BYTES || n === 0,
  );
}

async function recordFailure(lease: Lease, stream: Stream, failure: SendError): Promise<void> {
  const { message } = failure;
  const failures = stream.failures + 1;
  const failingSince = stream.failingSince ?? now();
  const restsUntil = retryTime(failures, failure);
  await transaction(async (tx) => {
    // Settings that an admin has replaced meanwhile are tried at once.
    const where = { ...lease, enabled: true, ciphertext: stream.ciphertext };
    const { count } = await tx.stream.updateMany({
      where,
      data: { failures, failingSince, restsUntil, problem: message },
    });
    if (count === 0 || restsUntil < after(failingSince, STUCK_AFTER)) return;
    const detail = `${message} Its records are kept, and are sent when it works again.`;
    const title = `The stream ${stream.name} is stuck`;
    await raiseAlert({ tx }, { key: stuckAlert(stream.id), title, detail, path: '/records' });
  });
}

async function recordDelivery(
  lease: Lease,
  stream: Stream,
  from: StreamCursor,
  seq: bigint,
  rejected: number,
): Promise<void> {
  await transaction(async (tx) => {
    const held = await tx.stream.updateMany({ where: lease, data: { deliveredAt: now() } });
    if (held.count === 0) return;
    // A cursor that an admin has settled meanwhile stays where they put it.
    const rejectedAfter = from.rejectedAfter ?? (rejected > 0 ? from.seq : null);
    const moved = await tx.streamCursor.updateMany({ where: from, data: { seq, rejectedAfter } });
    if (moved.count === 0 || rejected === 0) return;
    await tx.stream.updateMany({ where: lease, data: { rejected: { increment: rejected } } });
    const title = `The receiver of the stream ${stream.name} rejected records`;
    const detail = 'Its own log says why. Gatehouse keeps them until an admin sends them again or gives them up.';
    await raiseAlert({ tx }, { key: rejectedAlert(stream.id), title, detail, path: '/records' });
  });
}

async function recordRecovery(lease: Lease): Promise<void> {
  await transaction(async (tx) => {
    const { count } = await tx.stream.updateMany({ where: { ...lease, failures: { gt: 0 } }, data: WORKING });
    if (count > 0) await resolveAlert({ tx }, stuckAlert(lease.id));
  });
}

/** Sends what waits on a claimed stream, a batch of each source in turn, then gives the lease back. */
export async function serveStream(lease: Lease, signal?: AbortSignal): Promise<void> {
  let limit = MAX_RECORDS;
  let successes = 0;
  /** The id of a record that is too large by itself, and goes without its payload. */
  let oversized: string | null = null;

  async function sendBatch(source: Source): Promise<'more' | 'caught-up' | 'too-large' | 'stop'> {
    const cursor = await db().streamCursor.findFirst({ where: { streamId: lease.id, source } });
    const waiting = cursor ? await READERS[source](cursor.seq, limit) : [];
    const batch = withinSize(waiting);
    const last = batch.at(-1);
    if (!cursor || !last) return 'caught-up';
    const [stream] = await db().stream.updateManyAndReturn({
      where: { ...lease, enabled: true },
      data: { leasedUntil: leaseEnd() },
    });
    if (!stream || signal?.aborted) return 'stop';

    const records = batch.map(({ record }) =>
      record.id === oversized ? { ...record, id: `${record.id}-bare`, payload: null, payloadOmitted: true } : record,
    );
    const isBare = batch.some(({ record }) => record.id === oversized);
    const outcome = await sendRecords(stream, records);
    if (!(outcome instanceof SendError)) {
      await recordDelivery(lease, stream, cursor, last.seq, Math.max(outcome, Number(isBare)));
      const isFull = waiting.length === limit || batch.length < waiting.length;
      if (++successes % GROW_AFTER === 0) limit = Math.min(limit * 2, MAX_RECORDS);
      return isFull ? 'more' : 'caught-up';
    }
    if (outcome.advice.status === 413 && (batch.length > 1 || (last.record.payload && !isBare))) {
      if (batch.length === 1) oversized = last.record.id;
      limit = Math.ceil(batch.length / 2);
      successes = 0;
      return 'too-large';
    }
    await recordFailure(lease, stream, outcome);
    return 'stop';
  }

  try {
    for (let behind = true; behind;) {
      behind = false;
      let shrunk = false;
      for (const source of ['trail', 'checkpoints', 'calls'] as const) {
        const next = await sendBatch(source);
        if (next === 'stop') return;
        behind ||= next !== 'caught-up';
        shrunk ||= next === 'too-large';
      }
      // Only after a whole round, or one source that flows would hide another that is stuck.
      if (!shrunk) await recordRecovery(lease);
    }
  } finally {
    await db().stream.updateMany({ where: lease, data: UNLEASED });
  }
}
