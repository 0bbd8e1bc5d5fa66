import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkSettings, configuredKey } from '@/lib/platform/config';
import { KEY_FILE } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { ensureClient } from './build';
import { openDataDir } from './data-dir';
import { runUntilStopped } from './lifetime';
import { checkRedis, outsideDatabaseUrl, prepareDatabase } from './prepare-database';
import { startWorkerService } from './services';
import { ensureSandboxPackages } from './system-packages';
import { say } from './terminal';

/** Runs one more worker for a portal elsewhere, until a signal comes. */
export function startWorker(givenDataDir?: string): Promise<never> {
  return runUntilStopped(async (defer) => {
    checkSettings(process.env);
    const url = outsideDatabaseUrl();
    if (!url) throw new AppError('invalid', 'A worker shares the portal’s database. Set DATABASE_URL on both.');
    const dataDir = openDataDir(givenDataDir);
    // A key of its own making could read none of the portal's credentials.
    if (!configuredKey() && !existsSync(join(dataDir, KEY_FILE))) {
      throw new AppError(
        'invalid',
        `A worker needs the portal’s key. Set GATEHOUSE_KEY to the text of its ${KEY_FILE}.`,
      );
    }

    await ensureSandboxPackages();
    await ensureClient();
    await prepareDatabase(url);
    await checkRedis();
    defer((await startWorkerService()).stop);
    say('The worker is running. Ctrl-C stops it.');
  });
}
