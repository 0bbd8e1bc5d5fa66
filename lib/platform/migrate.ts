import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Client } from 'pg';
import { AppError, messageOf } from './errors';
import { withConnection } from './postgres-connection';

export const MIGRATIONS_DIR = fileURLToPath(new URL('../../prisma/migrations', import.meta.url));

// The lock and the ledger are Prisma's own, so its native tools agree with this runner.
const ADVISORY_LOCK = 72707369;
export const LEDGER = '_prisma_migrations';
export const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS ${LEDGER} (
  id varchar(36) PRIMARY KEY,
  checksum varchar(64) NOT NULL,
  finished_at timestamptz,
  migration_name varchar(255) NOT NULL,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
)`;

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

export function readMigrations(folder: string = MIGRATIONS_DIR): Migration[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => {
    const path = join(folder, name, 'migration.sql');
    if (!existsSync(path)) return [];
    // Git may check the same file out with either line ending.
    const sql = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
  });
}

/** Keeps others from migrating until the connection closes. */
export async function holdMigrations(client: Client, how: 'alone' | 'shared'): Promise<void> {
  await client.query(`SELECT pg_advisory_lock${how === 'shared' ? '_shared' : ''}($1)`, [ADVISORY_LOCK]);
}

export async function appliedMigrations(client: Client): Promise<Omit<Migration, 'sql'>[]> {
  const { rows } = await client.query(
    `SELECT migration_name AS name, checksum FROM ${LEDGER}
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

async function pendingMigrations(client: Client, migrations: Migration[]): Promise<Migration[]> {
  const rows = await appliedMigrations(client);
  for (const { name, checksum } of rows) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new AppError(
        'conflict',
        `The database is newer than this Gatehouse, or belongs to another program: it has the unknown migration ${name}. ` +
          'Update Gatehouse, or restore a backup taken with this version.',
      );
    }
    if (known.checksum !== checksum) {
      throw new AppError(
        'conflict',
        `Migration ${name} was edited after it was applied. Restore the file and put the change in a new migration.`,
      );
    }
  }
  return migrations.filter((migration) => !rows.some(({ name }) => name === migration.name));
}

/** Runs and records one migration, in the caller's transaction. */
export async function runMigration(client: Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql);
  await client.query(
    `INSERT INTO ${LEDGER} (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}

async function apply(client: Client, migration: Migration): Promise<void> {
  try {
    await client.query('BEGIN');
    await runMigration(client, migration);
    await client.query('COMMIT');
  } catch (error) {
    throw new AppError('unavailable', `Migration ${migration.name} failed and was rolled back: ${messageOf(error)}`);
  }
}

/** Applies each pending migration in its own transaction and returns their names. Safe to race. */
export function migrate(databaseUrl: string, folder: string = MIGRATIONS_DIR): Promise<string[]> {
  // Closing the connection releases the lock and rolls back a failed migration.
  return withConnection(databaseUrl, async (client) => {
    const migrations = readMigrations(folder);
    // A backup shares the lock for as long as it runs, which must not hold up a start that has nothing to apply.
    const { rows } = await client.query('SELECT to_regclass($1) AS ledger', [LEDGER]);
    if (rows[0].ledger && (await pendingMigrations(client, migrations)).length === 0) return [];
    await holdMigrations(client, 'alone');
    await client.query(CREATE_LEDGER);
    const pending = await pendingMigrations(client, migrations);
    for (const migration of pending) await apply(client, migration);
    return pending.map(({ name }) => name);
  });
}
