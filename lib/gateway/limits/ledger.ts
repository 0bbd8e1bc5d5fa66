import type pg from 'pg';
import type { Leg } from '@/lib/audit/model/capability';
import { now } from '@/lib/platform/clock';
import { config } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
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

interface Waiting {
  entry: Entry;
  resolve(verdict: Verdict): void;
  reject(error: unknown): void;
}

/** One process's way to the shared counters. Entries that arrive during a round trip share the next. */
export class Ledger {
  private readonly waiting: Waiting[] = [];
  private pool: pg.Pool | undefined;
  private busy = false;

  async settle(entry: Entry): Promise<Verdict> {
    if (entry.charges.length + entry.reads.length === 0 && !entry.unlessReadWithin) return {};
    return new Promise((resolve, reject) => {
      this.waiting.push({ entry, resolve, reject });
      if (!this.busy) void this.drain();
    });
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.end();
  }

  private async drain(): Promise<void> {
    this.busy = true;
    while (this.waiting.length > 0) {
      const batch = this.waiting.splice(0, MAX_BATCH);
      try {
        const { rows } = await this.connection().query<{ verdict: Verdict }>({
          name: 'settle',
          text: 'SELECT gateway_settle($1, $2) AS verdict',
          values: [JSON.stringify(batch.map(({ entry }) => entry)), now()],
        });
        rows.forEach(({ verdict }, at) => batch[at]?.resolve(verdict));
      } catch (error) {
        // Those behind it have waited as long, and would only pile up.
        for (const { reject } of [...batch, ...this.waiting.splice(0)]) reject(error);
      }
    }
    this.busy = false;
  }

  private connection(): pg.Pool {
    return (this.pool ??= impatientPool(config().databaseUrl, 1, (error) =>
      log.warn(`An idle connection of the gateway's limits was lost: ${error.message}`),
    ));
  }
}

export const ledger = new Ledger();

/** Passes over rows that a gateway is writing, so that the two cannot deadlock. */
export async function forgetSpentCounters(): Promise<void> {
  await db().$executeRaw`
    DELETE FROM "GatewayCounter" WHERE ctid IN (
      SELECT ctid FROM "GatewayCounter" WHERE "keepUntil" < ${now()} FOR UPDATE SKIP LOCKED)`;
}
