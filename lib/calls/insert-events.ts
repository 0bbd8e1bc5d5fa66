import type pg from 'pg';
import { config } from '@/lib/platform/config';
import { transaction } from '@/lib/platform/db';
import { log } from '@/lib/platform/log';
import { impatientPool } from '@/lib/platform/postgres-connection';
import { EVENT_FIELDS } from './complete-event';
import type { CallEvent } from './event';

const ORDER_LOCK = 'gatehouse:call-order';

const columns = (prefix = ''): string => EVENT_FIELDS.map((field) => `${prefix}"${field}"`).join(', ');

// The shared lock is taken before any `seq` is drawn and held until the commit; see `settledSeq`.
// Only a `started` row is ever replaced, which makes a repeated write harmless.
const INSERT = `
  INSERT INTO "CallEvent" (${columns()})
  SELECT ${columns('event.')}
  FROM (SELECT pg_advisory_xact_lock_shared(hashtext('${ORDER_LOCK}'))) AS turn,
    json_populate_recordset(NULL::"CallEvent", $1) AS event
  ON CONFLICT (id) DO UPDATE SET (seq, ${columns()}) = (excluded.seq, ${columns('excluded.')})
  WHERE "CallEvent".outcome = 'started' AND excluded.outcome <> 'started'`;

// Next bundles this module more than once, and the copies must share one pool.
const shared = globalThis as { gatehouseCallPool?: pg.Pool };

function pool(): pg.Pool {
  shared.gatehouseCallPool ??= impatientPool(config().databaseUrl, 3, (error) =>
    log.warn(`An idle connection of the call log was lost: ${error.message}`),
  );
  return shared.gatehouseCallPool;
}

/** One durable commit, of completed events with distinct ids. Returns how many were new or gained their outcome. */
export async function insertEvents(events: CallEvent[]): Promise<number> {
  const { rowCount } = await pool().query({ name: 'insert-events', text: INSERT, values: [JSON.stringify(events)] });
  return rowCount ?? 0;
}

export async function closeCallPool(): Promise<void> {
  const open = shared.gatehouseCallPool;
  shared.gatehouseCallPool = undefined;
  await open?.end();
}

/**
 * A `seq` up to which no row will still appear. Numbers are drawn before their commit, so a reader that simply
 * followed the highest would skip a slower writer's rows. This waits for the writes in flight.
 */
export function settledSeq(): Promise<bigint> {
  return transaction(async (tx) => {
    // Writers queue behind this lock, so it gives up soon.
    await tx.$executeRaw`SET LOCAL lock_timeout = '1s'`;
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${ORDER_LOCK}))`;
    const [{ seq }] = await tx.$queryRaw<[{ seq: bigint }]>`SELECT coalesce(max(seq), 0) AS seq FROM "CallEvent"`;
    return seq;
  });
}
