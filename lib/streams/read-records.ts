import { settledSeq } from '@/lib/calls/insert-events';
import { serverRefs } from '@/lib/inventory/server-refs';
import { db } from '@/lib/platform/db';
import { sha256 } from '@/lib/platform/hash';
import { checkpointOf } from '@/lib/trail/checkpoint';
import type { Source } from './schemas';

/** What a receiver gets. Fields may be added, and none may change. */
export interface StreamRecord {
  /** The same on every attempt, and never that of another record, even after a restore. */
  id: string;
  source: Source | 'test';
  type: string;
  at: string;
  [field: string]: unknown;
}

export interface Entry {
  /** Where the cursor stands once this is delivered. */
  seq: bigint;
  record: StreamRecord;
}

const short = (text: string): string => sha256(text).slice(-16);

/** A payload that was tampered with must not stop the stream that would show it. */
function payloadOf(text: string | null): unknown {
  try {
    return text === null ? null : JSON.parse(text);
  } catch {
    return text;
  }
}

/** Writers hold the chain's head until they commit, so events appear in the order of their numbers. */
async function trail(after: bigint, take: number): Promise<Entry[]> {
  const rows = await db().trailEvent.findMany({ where: { seq: { gt: after } }, orderBy: { seq: 'asc' }, take });
  const serverOf = await serverRefs(rows);
  return rows.map(({ seq, at, payload, ...event }) => ({
    seq,
    record: {
      ...{ id: `trail-${seq}-${short(event.hash)}`, source: 'trail', seq: Number(seq), at: at.toJSON(), ...event },
      ...{ serverName: serverOf(event.serverId)?.name ?? null, payload: payloadOf(payload) },
    },
  }));
}

async function calls(after: bigint, take: number): Promise<Entry[]> {
  // Settling holds up the log's writers for a moment, so it is not done for nothing.
  if (!(await db().callEvent.findFirst({ where: { seq: { gt: after } }, select: { id: true } }))) return [];
  const where = { seq: { gt: after, lte: await settledSeq() } };
  const rows = await db().callEvent.findMany({ where, orderBy: { seq: 'asc' }, take });
  const serverOf = await serverRefs(rows);
  return rows.map(({ id, seq, at, kind, source, ...event }) => ({
    seq,
    record: {
      // A call that is under way comes by again with its outcome, which must not pass for a repeat.
      id: `call-${id}${event.outcome === 'started' ? '-started' : ''}`,
      ...{ source: 'calls', type: kind, seq: Number(seq), at: at.toISOString(), callId: id, gateway: source },
      ...{ ...event, serverName: serverOf(event.serverId)?.name ?? null },
    },
  }));
}

async function checkpoints(after: bigint, take: number): Promise<Entry[]> {
  const rows = await db().trailCheckpoint.findMany({ where: { id: { gt: after } }, orderBy: { id: 'asc' }, take });
  return rows.map((row) => {
    const checkpoint = checkpointOf(row);
    const id = `checkpoint-${row.seq}-${short(row.signature)}`;
    return { seq: row.id, record: { id, source: 'checkpoints', type: 'checkpoint', at: checkpoint.at, checkpoint } };
  });
}

/** The next records after a cursor, in order. */
export const READERS: Record<Source, (after: bigint, take: number) => Promise<Entry[]>> = { trail, calls, checkpoints };
