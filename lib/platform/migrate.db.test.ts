import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createDatabase } from '@/test/database/create-database';
import { migrate, MIGRATIONS_DIR } from './migrate';
import { withConnection } from './postgres-connection';

let url: string;
let folder: string;

function write(name: string, sql: string) {
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, 'migration.sql'), sql);
}

const rows = async (sql: string) => (await withConnection(url, (client) => client.query(sql))).rows;

beforeEach(async () => {
  url = await createDatabase('empty');
  folder = mkdtempSync(join(tmpdir(), 'gatehouse-migrations-'));
  write('1_table', 'CREATE TABLE counts (n int);\nSELECT pg_sleep(0.05);\n');
});
afterEach(() => rmSync(folder, { recursive: true }));

test('racing runners apply each migration once, in order and whole', async () => {
  write('2_row', 'DO $$ BEGIN INSERT INTO counts VALUES (1); UPDATE counts SET n = n + 1; END $$;');
  const applied = await Promise.all([1, 2, 3, 4].map(() => migrate(url, folder)));
  expect(applied.flat()).toEqual(['1_table', '2_row']);
  expect(await rows('SELECT n FROM counts')).toEqual([{ n: 2 }]);
});

test('a failing migration leaves nothing, and can be corrected', async () => {
  write('2_row', 'INSERT INTO counts VALUES (1); SELECT missing FROM counts;');
  await expect(migrate(url, folder)).rejects.toThrow(/2_row failed and was rolled back.*missing/);
  expect(await rows('SELECT n FROM counts')).toEqual([]);
  write('2_row', 'INSERT INTO counts VALUES (1);');
  expect(await migrate(url, folder)).toEqual(['2_row']);
});

test('an edited migration is refused before anything is applied, but other line endings are no edit', async () => {
  await migrate(url, folder);
  write('1_table', 'CREATE TABLE counts (n int);\r\nSELECT pg_sleep(0.05);\r\n');
  expect(await migrate(url, folder)).toEqual([]);
  write('1_table', 'CREATE TABLE counts (n bigint);');
  write('2_row', 'INSERT INTO counts VALUES (1);');
  await expect(migrate(url, folder)).rejects.toThrow('1_table was edited');
  expect(await rows('SELECT n FROM counts')).toEqual([]);
});

test('a database newer than the code is refused', async () => {
  write('2_row', 'INSERT INTO counts VALUES (1);');
  await migrate(url, folder);
  rmSync(join(folder, '2_row'), { recursive: true });
  await expect(migrate(url, folder)).rejects.toThrow(/newer than this Gatehouse.*2_row/);
});

test('a trend from before it was kept added up is added up by the upgrade', async () => {
  rmSync(folder, { recursive: true });
  cpSync(MIGRATIONS_DIR, folder, {
    recursive: true,
    filter: (path) => (/\d{14}/.exec(path)?.[0] ?? '') <= '20261225125650',
  });
  await migrate(url, folder);
  await rows(`
    INSERT INTO "Server" (id, name, "stageSince", "createdAt") SELECT id, id, now(), now() FROM unnest('{a,b}'::text[]) id;
    INSERT INTO "Revision" (id, "serverId", number, kind, target, settings, "createdAt") VALUES ('r', 'a', 1, '', '', '', now());
    INSERT INTO "PostureDay" VALUES
      ('2026-01-01', 'a', 'pilot', 'owner', true, 3, 1, 1, '{"drift": {"passed": 3, "failed": 1, "critical": 1}}'),
      ('2026-01-01', 'b', 'pilot', NULL, false, 2, 0, 0, '{"drift": {"passed": 2, "failed": 0, "critical": 0}}')`);
  await migrate(url);
  expect(await rows('SELECT "ownerId", servers, covered, passed, suites FROM "PostureSum" ORDER BY 1')).toEqual([
    { ownerId: 'all', servers: 2, covered: 1, passed: 5, suites: { drift: { passed: 5, failed: 1, critical: 1 } } },
    { ownerId: 'none', servers: 1, covered: 0, passed: 2, suites: { drift: { passed: 2, failed: 0, critical: 0 } } },
    { ownerId: 'owner', servers: 1, covered: 1, passed: 3, suites: { drift: { passed: 3, failed: 1, critical: 1 } } },
  ]);
  expect(await rows('SELECT "revisionId" FROM "StaleTally"')).toEqual([{ revisionId: 'r' }]);
});
