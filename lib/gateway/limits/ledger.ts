import type pg from 'pg';
import type { Leg } from '@/lib/audit/model/capability';
import { now } from '@/lib/platform/clock';
import { config } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { groupCommit } from '@/lib/platform/group-commit';
import { log } from '@/lib/platform/log';
import { impatientPool } from '@/lib/platform/postgres-connection';

const MAX_BATCH = 200;

export type Read = Exclude<Leg, 'sends-outward'>;

/** Adds to one counter, whose window starts with its first charge. */
export interface Charge {
  name: string;
  amount: number;
  max: number;
  seconds: number;
  /** It applies only while this other counter of the entry has no running window. */
  opens?: string;
}

/** Applied whole or not at all. */
export interface Entry {
  subject: string;
  serverId: string;
  charges: Charge[];
  /** What to remember that the caller has read here. */
  reads: Read[];
  /** Seconds. A read on another server within them stops the entry. */
  unlessReadWithin?: number;
}

/** Empty when the entry was applied. */
export interface Verdict {
  read?: { serverId: string; what: Read };
  over?: { name: string; seconds: number };
}

/** One process's way to the shared counters. Entries that arrive during a round trip share the next. */
export class Ledger {
  private pool: pg.Pool | undefined;
  private readonly commit = groupCommit(MAX_BATCH, (entries: Entry[]) => this.write(entries));

  async settle(entry: Entry): Promise<Verdict> {
    if (entry.charges.length + entry.reads.length === 0 && !entry.unlessReadWithin) return {};
    return this.commit(entry);
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.end();
  }

  private async write(entries: Entry[]): Promise<Verdict[]> {
    this.pool ??= impatientPool(config().databaseUrl, 1, (error) =>
      log.warn(`An idle connection of the gateway's limits was lost: ${error.message}`),
    );
    const { rows } = await this.pool.query<{ verdict: Verdict }>({
      name: 'settle',
      text: 'SELECT gateway_settle($1, $2) AS verdict',
      values: [JSON.stringify(entries), now()],
    });
    return rows.map(({ verdict }) => verdict);
  }
}

export const ledger = new Ledger();

/** Passes over rows that a gateway is writing, so that the two cannot deadlock. */
export async function forgetSpentCounters(): Promise<void> {
  await db().$executeRaw`
    DELETE FROM "GatewayCounter" WHERE ctid IN (
      SELECT ctid FROM "GatewayCounter" WHERE "keepUntil" < ${now()} FOR UPDATE SKIP LOCKED)`;
}
