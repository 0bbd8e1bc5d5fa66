import { checkSettings } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { ensureClient } from './build';
import { openDataDir, tryLockDataDir } from './data-dir';
import { startCluster, type Cluster } from './postgres/cluster';
import { runningClusterUrl } from './postgres/running';
import { outsideDatabaseUrl, prepareDatabase } from './prepare-database';
import { say } from './terminal';

/** Long enough for a portal's first build. */
const PATIENCE_MS = 10 * 60_000;

function borrowed(url: string): Cluster {
  return { url, stop: async () => {} };
}

async function reachCluster(dataDir: string): Promise<Cluster> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let announced = false; ; announced = true) {
    const attempt = await tryLockDataDir(dataDir, 'command');
    if ('release' in attempt) {
      try {
        const cluster = await startCluster(dataDir);
        return { url: cluster.url, stop: () => cluster.stop().finally(attempt.release) };
      } catch (error) {
        attempt.release();
        throw error;
      }
    }
    const { pid, purpose } = attempt.holder;
    // Another command's database is not borrowed: it stops when that command ends.
    const url = purpose === 'portal' ? await runningClusterUrl(dataDir) : null;
    if (url) return borrowed(url);
    if (purpose === 'outside' || performance.now() > deadline) {
      throw new AppError(
        'conflict',
        `Gatehouse (process ${pid}) is using ${dataDir} without its embedded database. Set the same DATABASE_URL here.`,
      );
    }
    if (!announced) say(`Waiting for process ${pid}, which is using ${dataDir}…`);
  }
}

export async function closeConnections(): Promise<void> {
  const [{ closeQueues }, { closeDb }] = await Promise.all([
    import('@/lib/platform/queue'),
    import('@/lib/platform/db'),
  ]);
  await closeQueues();
  await closeDb();
}

/**
 * Runs `fn` with DATABASE_URL, the running portal's database, or the data folder's own, started for the occasion.
 * The database is left as it is, which may be empty or of another release.
 */
export async function withDatabaseUrl<T>(dataDir: string | undefined, fn: (url: string) => Promise<T>): Promise<T> {
  const folder = openDataDir(dataDir);
  checkSettings(process.env);
  const outside = outsideDatabaseUrl();
  const database = outside ? borrowed(outside) : await reachCluster(folder);
  process.env.DATABASE_URL = database.url;
  try {
    return await fn(database.url);
  } finally {
    await database.stop();
    if (!outside) delete process.env.DATABASE_URL;
  }
}

/**
 * Runs a command's work on that database, brought up to date. `fn` must import what uses the database itself: the
 * client may not have been generated before.
 */
export function withDatabase<T>(dataDir: string | undefined, fn: () => Promise<T>): Promise<T> {
  return withDatabaseUrl(dataDir, async (url) => {
    await ensureClient();
    try {
      await prepareDatabase(url);
      return await fn();
    } finally {
      await closeConnections();
    }
  });
}
