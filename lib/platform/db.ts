import { PrismaPg } from '@prisma/adapter-pg';
import { config } from './config';
import { Prisma, PrismaClient } from './generated/prisma/client';
import { sha256 } from './hash';
import { keySource } from './keyring';
import { log } from './log';
import { connectionSettings } from './postgres-connection';

export { Prisma } from './generated/prisma/client';
export type * from './generated/prisma/client';

export type Tx = Prisma.TransactionClient;

// Next bundles this module more than once, and the copies must share one pool.
const shared = globalThis as { gatehouseDb?: PrismaClient };

const PREPARED_MARK = '/* prepared */';
/** Starts a raw statement that runs so often that planning it once for each connection pays. */
export const PREPARED = Prisma.raw(PREPARED_MARK);

// An empty name is PostgreSQL's for a statement that is not kept.
const statementName = ({ sql }: { sql: string }): string => (sql.includes(PREPARED_MARK) ? sha256(sql).slice(-32) : '');

export function db(): PrismaClient {
  shared.gatehouseDb ??= new PrismaClient({
    adapter: new PrismaPg(
      {
        // Prisma loads a row's relations at once, which on a transaction's single connection needs pipelining.
        ...{ ...connectionSettings(config().databaseUrl), max: 15, idleTimeoutMillis: 60_000, pipeline: true },
        // One connection stays open, by whose name a rotation sees which key this process holds.
        ...{ min: 1, application_name: keySource() },
      },
      {
        statementNameGenerator: statementName,
        onPoolError(error) {
          // `closeDb` returns before the sockets have closed, and a database that stops next may get there first.
          if (shared.gatehouseDb) log.warn(`An idle database connection was lost: ${error.message}`);
        },
      },
    ),
    transactionOptions: { maxWait: 30_000, timeout: 120_000 },
  });
  return shared.gatehouseDb;
}

export function transaction<T>(fn: (tx: Tx) => Promise<T>): Promise<T> {
  return db().$transaction(fn);
}

export async function closeDb(): Promise<void> {
  const client = shared.gatehouseDb;
  shared.gatehouseDb = undefined;
  await client?.$disconnect();
}
