import { checkSettings } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { KEY_FILE } from '@/lib/platform/keyring';
import { ensureClient } from './build';
import { openDataDir } from './data-dir';
import { hasKey } from './key';
import { checkRedis, outsideDatabaseUrl, prepareDatabase } from './prepare-database';
import { ensureSandboxPackages } from './system-packages';

/** Readies a process that works for a portal elsewhere. */
export async function joinPortal(role: 'worker' | 'gateway', givenDataDir?: string): Promise<void> {
  checkSettings(process.env);
  const url = outsideDatabaseUrl();
  if (!url) throw new AppError('invalid', `A ${role} shares the portal’s database. Set DATABASE_URL on both.`);
  const dataDir = openDataDir(givenDataDir);
  // A key of its own making could read none of the portal's credentials.
  if (!hasKey(dataDir)) {
    throw new AppError(
      'invalid',
      `A ${role} needs the portal’s key. Set GATEHOUSE_KEY to the text of its ${KEY_FILE}.`,
    );
  }

  await ensureSandboxPackages();
  await ensureClient();
  await prepareDatabase(url);
  await checkRedis();
}
