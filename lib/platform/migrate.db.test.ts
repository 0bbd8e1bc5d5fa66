import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createDatabase } from '@/test/database/create-database';
import { migrate } from './migrate';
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
