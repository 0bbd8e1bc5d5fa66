import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { config } from '@/lib/platform/config';
import { keyId } from '@/lib/platform/encryption';
import { KEY_FILE } from '@/lib/platform/keyring';
import { migrate, MIGRATIONS_DIR } from '@/lib/platform/migrate';
import { withConnection } from '@/lib/platform/postgres-connection';
import { createDatabase } from '@/test/database/create-database';
import { POISONED, startFleet } from '@/test/portal/fleet';
import { openBackup } from './open-backup';
import { restoreBackup } from './restore-backup';
import { takeBackup } from './take-backup';

const folder = mkdtempSync(join(tmpdir(), 'gatehouse-backup-'));
const newPath = () => join(folder, randomBytes(6).toString('hex'));
afterAll(() => rmSync(folder, { recursive: true }));

const sql = (url: string, text: string) => withConnection(url, async (client) => (await client.query(text)).rows);

/** Every row, sequence, constraint, index and trigger, read apart from the code under test. */
function contents(url: string) {
  return withConnection(url, async (client) => {
    const all = async (from: string) =>
      (await client.query(`SELECT t::text FROM ${from} t ORDER BY 1`)).rows.map(({ t }) => t);
    const found: Record<string, string[]> = {};
    const tables = await client.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    for (const { tablename } of tables.rows) found[tablename] = await all(client.escapeIdentifier(tablename));
    found.structure = await all(`(
      SELECT sequencename::text, last_value::text FROM pg_sequences WHERE schemaname = 'public'
      UNION SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
      UNION SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'
      UNION SELECT pg_get_triggerdef(oid), tgenabled::text FROM pg_trigger
        WHERE NOT tgisinternal AND tgrelid::regclass::text NOT LIKE 'bullmq.%')`);
    return found;
  });
}

/** An empty database as a provider gives one: its role is no superuser, and has settings of its own. */
async function outsideDatabase() {
  const url = new URL(await createDatabase('empty'));
  const role = url.pathname.slice(1);
  await sql(
    url.href,
    `CREATE ROLE ${role} LOGIN PASSWORD 'inert'; GRANT CREATE ON DATABASE ${role} TO ${role};
     GRANT CREATE ON SCHEMA public TO ${role}; ALTER ROLE ${role} SET DateStyle = 'SQL, DMY'`,
  );
  return { admin: url.href, url: Object.assign(url, { username: role, password: 'inert' }).href };
}

async function backUp(url: string, meanwhile?: () => Promise<unknown>) {
  const path = newPath();
  await takeBackup(url, null, async (bytes) => {
    await meanwhile?.();
    await writeFile(path, bytes);
  });
  return path;
}

async function restore(path: string, url: string, { force = false, migrations = MIGRATIONS_DIR } = {}) {
  const file = await open(path);
  try {
    return await restoreBackup(url, await openBackup(file, migrations), force);
  } finally {
    await file.close();
  }
}

/** The migrations of a made-up release. */
function release(...statements: string[]) {
  const migrations = newPath();
  for (const [index, statement] of statements.entries()) {
    mkdirSync(join(migrations, `${index}_step`), { recursive: true });
    writeFileSync(join(migrations, `${index}_step/migration.sql`), statement);
  }
  return migrations;
}

async function installed(migrations: string) {
  const url = await createDatabase('empty');
  await migrate(url, migrations);
  return url;
}

const NOTES = "CREATE TABLE notes (id serial PRIMARY KEY, body text CHECK (body <> 'bad'))";
let fleetBackup: string;
let source: Record<string, string[]>;

beforeAll(async () => {
  const fleet = await startFleet();
  const { id, change } = await fleet.deployed();
  await fleet.owner.call(`POST /servers/${id}/evidence`, {
    ...{ title: 'Report', rows: [], revision: 'live' },
    file: { name: 'report.txt', base64: randomBytes(1_500_000).toString('base64') },
  });
  await change(POISONED);
  source = await contents(config().databaseUrl);
  // What is written during the backup is no part of it.
  fleetBackup = await backUp(config().databaseUrl, () => fleet.clear());
});

test('a restored backup equals its source, table by table, and its trail is append-only again', async () => {
  const { url, admin } = await outsideDatabase();
  const { manifest } = await restore(fleetBackup, url);
  const restored = await contents(admin);
  expect(Object.keys(restored).sort()).toEqual(Object.keys(source).sort());
  for (const table of Object.keys(source)) expect(restored[table], table).toEqual(source[table]);
  for (const table of ['Approval', 'Finding', 'Evidence', 'TrailEvent']) expect(source[table]).not.toEqual([]);
  await expect(sql(url, 'DELETE FROM "TrailEvent"')).rejects.toThrow('append-only');
  expect(await migrate(url)).toEqual([]);

  expect(manifest.keyIds).toEqual([keyId()]);
  const key = readFileSync(join(config().dataDir, KEY_FILE), 'utf8').trim();
  expect(gunzipSync(readFileSync(fleetBackup).subarray(17, -32)).includes(key)).toBe(false);

  await sql(url, `UPDATE "Server" SET name = 'renamed'`);
  await expect(restore(fleetBackup, url)).rejects.toThrow('not empty');
  await restore(await backUp(url), url, { force: true });
  await restore(fleetBackup, url, { force: true });
  expect(await contents(admin)).toEqual(source);
});

test('tables of kinds that no migration has yet come back, with awkward values', async () => {
  const migrations = release(`
    CREATE TYPE mood AS ENUM ('calm');
    CREATE TABLE "Odd ""name""" (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, gone int, body text, ratio float8,
      span interval, mood mood, list text[], size int GENERATED ALWAYS AS (length(body)) STORED,
      parent int NOT NULL REFERENCES "Odd ""name""");
    ALTER TABLE "Odd ""name""" DROP gone;
    CREATE TABLE days (day date) PARTITION BY RANGE (day);
    CREATE TABLE other_days PARTITION OF days DEFAULT;
    CREATE SEQUENCE unused;
    CREATE VIEW seen AS SELECT * FROM days`);
  const [from, to] = [await installed(migrations), await installed(migrations)];
  await sql(
    from,
    String.raw`INSERT INTO "Odd ""name""" (body, ratio, span, mood, list, parent) VALUES
      (E'a\n\\.\n\t\r\u2028😀\\N', 0.1::float8 + 0.2, '-1 day 2 hours', 'calm', '{"",NULL}', 2), ('', 'NaN', NULL, NULL, '{}', 1);
    INSERT INTO days VALUES ('2026-03-04')`,
  );
  const expected = await contents(from);
  await sql(from, 'CREATE TABLE a_scratch_copy AS SELECT * FROM days');
  expect(await restore(await backUp(from), to, { migrations })).toMatchObject({ leftOut: ['a_scratch_copy'], rows: 4 });
  expect(await contents(to)).toEqual(expected);
});

test('an older release’s backup is migrated, and a newer one’s is refused', async () => {
  const [older, newer] = [release(NOTES), release(NOTES, 'ALTER TABLE notes RENAME body TO text')];
  const [from, to] = [await installed(older), await createDatabase('empty')];
  await sql(from, `INSERT INTO notes (body) VALUES ('kept')`);
  const old = await backUp(from);
  await restore(old, to, { migrations: newer });
  expect(await sql(to, 'SELECT text FROM notes')).toEqual([{ text: 'kept' }]);
  expect(await migrate(to, newer)).toEqual([]);
  await expect(restore(await backUp(to), from, { migrations: older })).rejects.toThrow(/newer Gatehouse.*1_step/);
  await expect(restore(old, to, { migrations: release('SELECT') })).rejects.toThrow('another migration 0_step');

  // Going back after an upgrade.
  await restore(old, to, { migrations: older, force: true });
  expect(await contents(to)).toEqual(await contents(from));
});

test('a damaged file, a failing row and a database in use or of another program all leave the target as it was', async () => {
  const migrations = release(NOTES);
  const url = await installed(migrations);
  await sql(url, `INSERT INTO notes (body) VALUES ('own')`);
  const [path, before] = [await backUp(url), await contents(url)];
  const whole = readFileSync(path);
  const attempt = (bytes: Buffer) => {
    writeFileSync(path, bytes);
    return restore(path, url, { migrations, force: true });
  };

  for (const at of [20, whole.length >> 1, whole.length - 33, whole.length - 1]) {
    await expect(attempt(whole.subarray(0, at))).rejects.toThrow('damaged or cut short');
    await expect(attempt(Buffer.from(whole.with(at, whole[at]! ^ 1)))).rejects.toThrow('damaged or cut short');
  }
  await expect(attempt(Buffer.alloc(0))).rejects.toThrow('damaged or cut short');
  await expect(attempt(Buffer.concat([whole, whole]))).rejects.toThrow('damaged or cut short');
  await expect(attempt(Buffer.from('PGDMP'))).rejects.toThrow('pg_restore');

  const edited = gunzipSync(whole.subarray(17, -32)).toString('latin1').replace('\town\n', '\tbad\n');
  const body = Buffer.concat([whole.subarray(0, 17), gzipSync(Buffer.from(edited, 'latin1'))]);
  await expect(attempt(Buffer.concat([body, createHash('sha256').update(body).digest()]))).rejects.toThrow('as it was');

  await withConnection(url, () => expect(attempt(whole)).rejects.toThrow('in use'));
  expect(await contents(url)).toEqual(before);
  await sql(url, 'DROP TABLE _prisma_migrations');
  await expect(attempt(whole)).rejects.toThrow('another program');
  await expect(backUp(url)).rejects.toThrow('never run');
});

test('a start is not held up by a backup', async () => {
  await backUp(config().databaseUrl, async () => expect(await migrate(config().databaseUrl)).toEqual([]));
});

test('the commands move records from an outside database to an embedded one and back', { tags: ['slow'] }, async () => {
  function gatehouse(args: string[], settings: object = {}, input?: Buffer) {
    return new Promise<{ status: unknown; stdout: Buffer; stderr: string }>((resolve) => {
      const env = { ...process.env, DATABASE_URL: '', GATEHOUSE_DATA_DIR: dataDir, ...settings };
      const options = { env, encoding: 'buffer', maxBuffer: Infinity } as const;
      execFile(process.execPath, ['bin/gatehouse.mjs', ...args], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr: String(stderr) }),
      ).stdin!.end(input);
    });
  }
  const dataDir = newPath();
  expect(await gatehouse(['backup', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no database'),
  });
  expect((await gatehouse(['restore', fleetBackup])).stderr).toMatch(
    `key ${keyId()}, and this installation has no key`,
  );
  expect(readdirSync(dataDir)).not.toContain(KEY_FILE);
  expect(await gatehouse(['restore', fleetBackup])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });

  const dated = String((await gatehouse(['backup', folder])).stdout).trim();
  expect(statSync(dated).mode & 0o777).toBe(0o600);
  expect((await gatehouse(['backup', dated])).stderr).toMatch('exists');
  expect((await gatehouse(['backup', join(newPath(), 'file')])).stderr).toMatch('Cannot write the backup');

  const { url, admin } = await outsideDatabase();
  const piped = (await gatehouse(['backup', '-'])).stdout;
  const otherKey = { DATABASE_URL: url, GATEHOUSE_KEY: 'another key of at least 32 characters' };
  expect((await gatehouse(['restore', '-'], otherKey, piped)).stderr).toMatch('has a different key');
  expect(await contents(admin)).toEqual(source);
  cpSync(join(config().dataDir, KEY_FILE), join(dataDir, KEY_FILE));
  expect((await gatehouse(['restore', dated, '--force'], { DATABASE_URL: url })).stderr).toMatch(/^Restored[^\n]*\n$/);
});
