import { expect, test, vi } from 'vitest';
import { closeDb, db, transaction } from './db';

test('a transaction that throws leaves nothing behind', async () => {
  await db().$executeRaw`CREATE TABLE notes (body text)`;
  const failing = transaction(async (tx) => {
    await tx.$executeRaw`INSERT INTO notes VALUES ('lost')`;
    throw new Error('refused');
  });
  await expect(failing).rejects.toThrow('refused');
  expect(await db().$queryRaw`SELECT body FROM notes`).toEqual([]);
});

test('sessions are in UTC whatever the address asks for, and keep its other options', async () => {
  await closeDb();
  const options = encodeURIComponent('-c TimeZone=Asia/Tokyo -c work_mem=7MB');
  vi.stubEnv('DATABASE_URL', `${process.env.DATABASE_URL}&options=${options}`);
  expect(
    await db().$queryRaw`SELECT current_setting('TimeZone') AS zone, current_setting('work_mem') AS memory`,
  ).toEqual([{ zone: 'UTC', memory: '7MB' }]);
});
