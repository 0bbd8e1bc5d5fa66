import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'pg';
import { AppError } from '@/lib/platform/errors';
import { appliedMigrations, LEDGER } from '@/lib/platform/migrate';
import { listTables, nameList } from './catalogue';

/** Migrations alone put rows in these. */
const SEEDED = [LEDGER, 'TrailHead'];
/** The connections of a process that has just stopped take a moment to go. */
const LOOKS = 10;

async function isInUse(client: Client): Promise<boolean> {
  for (let looks = 1; ; looks += 1) {
    const { rowCount } = await client.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user
       AND backend_type = 'client backend' AND pid <> pg_backend_pid()`,
    );
    if (!rowCount || looks === LOOKS) return Boolean(rowCount);
    await sleep(100);
  }
}

async function hasRows(client: Client, tables: string[]): Promise<boolean> {
  const { rows } = await client.query(
    `SELECT ${['false', ...tables.map((name) => `EXISTS (SELECT FROM ${nameList([name])})`)].join(' OR ')} AS found`,
  );
  return rows[0].found;
}

/** Refuses a database that is in use or another program's, and one that holds records unless they may be replaced. */
export async function checkTarget(client: Client, firstMigration: string | undefined, force: boolean): Promise<void> {
  const tables = (await listTables(client)).map(({ name }) => name);
  if (tables.length === 0) return;
  const applied = tables.includes(LEDGER) ? await appliedMigrations(client) : [];
  if (!applied.some(({ name }) => name === firstMigration)) {
    throw new AppError(
      'conflict',
      `This database holds another program’s tables, such as ${tables[0]}. Point DATABASE_URL at an empty one.`,
    );
  }
  const unseeded = tables.filter((name) => !SEEDED.includes(name));
  if (!force && (await hasRows(client, unseeded))) {
    throw new AppError(
      'conflict',
      'This database is not empty. Restore into a new one, or add --force to replace everything in it.',
    );
  }
  // A running process would go on from what it remembers of the old records.
  if (await isInUse(client)) {
    throw new AppError('conflict', 'This database is in use. Stop the portal, every worker and every gateway first.');
  }
}
