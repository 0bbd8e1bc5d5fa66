import type { Client } from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { now } from '@/lib/platform/clock';
import { keyIdInSql } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { appliedMigrations, holdMigrations, LEDGER } from '@/lib/platform/migrate';
import { withConnection } from '@/lib/platform/postgres-connection';
import packageJson from '@/package.json';
import { writeArchive, type Part } from './archive';
import { listSequences, listTables, nameList, prepareSession } from './catalogue';
import { FORMAT_VERSION, type Manifest, type Summary, type Table } from './schemas';

/** Read from the values, as each names its key, since this process may have another key or none. */
async function keysInUse(client: Client, tables: Table[]): Promise<string[]> {
  const queries = tables.flatMap(({ name, columns }) =>
    columns
      .filter((column) => /ciphertext$/i.test(column))
      .map((column) => `SELECT ${keyIdInSql(column)} FROM ${nameList([name])}`),
  );
  if (queries.length === 0) return [];
  const { rows } = await client.query(`SELECT DISTINCT id FROM (${queries.join(' UNION ')}) keys(id) WHERE id <> ''`);
  return rows.map(({ id }) => id);
}

/**
 * Hands `save` the bytes of a backup: one snapshot of every table, which holds up no reader or writer.
 * It changes nothing, so it suits a database of any release. `keyId` names the installation's key, if that is known.
 */
export function takeBackup(
  databaseUrl: string,
  keyId: string | null,
  save: (bytes: AsyncIterable<Buffer>) => Promise<void>,
): Promise<Summary> {
  return withConnection(databaseUrl, async (client) => {
    await prepareSession(client);
    await holdMigrations(client, 'shared');
    const tables = await listTables(client);
    if (!tables.some(({ name }) => name === LEDGER)) {
      throw new AppError('not-found', 'Gatehouse has never run on this database. Check DATABASE_URL or --data-dir.');
    }
    // TRUNCATE ignores snapshots, so the locks come before the first query takes one.
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      LOCK ${nameList(tables.map(({ name }) => name))} IN ACCESS SHARE MODE`);
    const manifest: Manifest = {
      format: FORMAT_VERSION,
      gatehouse: packageJson.version,
      takenAt: now().toISOString(),
      migrations: await appliedMigrations(client),
      keyIds: [...new Set([...(keyId ? [keyId] : []), ...(await keysInUse(client, tables))])],
      tables,
      // Sequences ignore snapshots too. Read after it was taken, none is behind a row.
      sequences: await listSequences(client),
    };

    let rows = 0;
    async function* parts(): AsyncGenerator<Part> {
      yield [Buffer.from(JSON.stringify(manifest))];
      for (const { name, columns } of tables) {
        const copy = client.query(copyTo(`COPY (SELECT ${nameList(columns)} FROM ${nameList([name])}) TO STDOUT`));
        yield copy;
        // The count arrives after the last row.
        await client.query('SELECT');
        rows += copy.rowCount;
      }
    }
    await save(writeArchive(parts()));
    return { manifest, rows };
  });
}
