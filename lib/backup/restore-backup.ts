import { pipeline } from 'node:stream/promises';
import type { Client } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { AppError, isAppError, messageOf } from '@/lib/platform/errors';
import { CREATE_LEDGER, holdMigrations, runMigration } from '@/lib/platform/migrate';
import { withConnection } from '@/lib/platform/postgres-connection';
import { emptySchema, listGuards, listSequences, listTables, nameList, prepareSession } from './catalogue';
import { checkTarget } from './check-target';
import type { Backup } from './open-backup';
import type { Summary } from './schemas';

export interface Restored extends Summary {
  /** Tables that somebody had added beside Gatehouse's, and that no migration makes. */
  leftOut: string[];
}

async function load(client: Client, { manifest, nextTable }: Backup): Promise<Restored> {
  const made = (await listTables(client)).map(({ name }) => name);
  const guards = await listGuards(client);
  await client.query([...guards.map(({ off }) => off), `TRUNCATE ${nameList(made)}`].join(';'));

  const restored: Restored = { manifest, rows: 0, leftOut: [] };
  for (const { name, columns } of manifest.tables) {
    if (made.includes(name)) {
      const copy = client.query(copyFrom(`COPY ${nameList([name])} (${nameList(columns)}) FROM STDIN`));
      await pipeline(nextTable(), copy);
      restored.rows += copy.rowCount;
    } else {
      for await (const chunk of nextTable()) void chunk;
      restored.leftOut.push(name);
    }
  }
  for (const { name } of await listSequences(client)) {
    const saved = manifest.sequences.find((sequence) => sequence.name === name);
    if (saved) await client.query('SELECT setval($1, $2, $3)', [nameList([name]), saved.value, saved.used]);
  }
  // With no statistics, checking the keys and the first queries would be planned for empty tables.
  await client.query([`ANALYZE ${nameList(made)}`, ...guards.map(({ on }) => on)].join(';'));
  return restored;
}

/**
 * Builds the tables as the backup's release had them, fills them and migrates them, all in one transaction. The
 * statements come from this release's migrations: a backup supplies only rows.
 */
export function restoreBackup(databaseUrl: string, backup: Backup, force: boolean): Promise<Restored> {
  const { had, since } = backup.migrations;
  return withConnection(databaseUrl, async (client) => {
    await prepareSession(client);
    await holdMigrations(client, 'alone');
    await checkTarget(client, had[0]?.name, force);
    let restored;
    try {
      await client.query('BEGIN');
      await emptySchema(client);
      await client.query(CREATE_LEDGER);
      for (const migration of had) await runMigration(client, migration);
      restored = await load(client, backup);
      for (const migration of since) await runMigration(client, migration);
    } catch (error) {
      if (isAppError(error)) throw error;
      throw new AppError('unavailable', `The restore failed, and the database is as it was: ${messageOf(error)}.`);
    }
    await client.query('COMMIT');
    return restored;
  });
}
