import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { config } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { tryLockDataDir } from './data-dir';
import { freePort } from './ports';
import { startCluster } from './postgres/cluster';
import { runningClusterUrl } from './postgres/running';
import { withDatabase } from './with-database';

const dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-command-'));

beforeAll(() => void vi.stubEnv('DATABASE_URL', ''));
afterAll(() => rmSync(dataDir, { recursive: true }));

async function holdAs(purpose: 'portal' | 'outside') {
  const attempt = await tryLockDataDir(dataDir, purpose);
  if ('release' in attempt) onTestFinished(attempt.release);
}

test('with no portal, the database is started, migrated and stopped, even when the work fails', async () => {
  const work = withDatabase(dataDir, async () => {
    throw new Error(`${await db().user.count()} users`);
  });
  await expect(work).rejects.toThrow('0 users');
  expect(await runningClusterUrl(dataDir)).toBeNull();
});

test('a running portal’s database is borrowed and left running', async () => {
  await holdAs('portal');
  const cluster = await startCluster(dataDir);
  onTestFinished(cluster.stop);
  expect(await withDatabase(dataDir, async () => config().databaseUrl)).toBe(cluster.url);
  expect(await runningClusterUrl(dataDir)).toBe(cluster.url);
});

test('when the portal uses an outside database, the command does not write to another', async () => {
  await holdAs('outside');
  await expect(withDatabase(dataDir, async () => {})).rejects.toThrow('Set the same DATABASE_URL');
});

test('an unreachable DATABASE_URL is named without its password', async () => {
  vi.stubEnv('DATABASE_URL', `postgresql://user:hunter2@127.0.0.1:${await freePort()}/gatehouse`);
  const { message } = await withDatabase(dataDir, async () => new Error('ran')).catch((error) => error);
  expect(message).toMatch(/Cannot use the database at 127\.0\.0\.1:\d+\/gatehouse.*Check DATABASE_URL/);
  expect(message).not.toContain('hunter2');
});
