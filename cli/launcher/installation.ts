import { existsSync } from 'node:fs';
import { AppError } from '@/lib/platform/errors';
import { KEY_FILE } from '@/lib/platform/keyring';
import { resolveDataDir } from './data-dir';
import { hasKey } from './key';
import { clusterLayout } from './postgres/layout';
import { outsideDatabaseUrl } from './prepare-database';
import { withDatabase } from './with-database';

export function hasDatabase(givenDataDir: string | undefined): boolean {
  return Boolean(outsideDatabaseUrl()) || existsSync(clusterLayout(resolveDataDir(givenDataDir)).data);
}

/** A mistyped folder would otherwise get a new database, in which nothing is wrong. */
export function requireDatabase(givenDataDir: string | undefined): void {
  if (hasDatabase(givenDataDir)) return;
  const dataDir = resolveDataDir(givenDataDir);
  throw new AppError('not-found', `There is no database in ${dataDir}. Give --data-dir, or set DATABASE_URL.`);
}

/** Runs a command's work on an installation that is there, making neither a database nor a key. */
export function withInstallation<T>(
  givenDataDir: string | undefined,
  fn: () => Promise<T>,
  { needsKey = true } = {},
): Promise<T> {
  requireDatabase(givenDataDir);
  const dataDir = resolveDataDir(givenDataDir);
  // Any use of the key would otherwise make a new one, which reads nothing that is stored.
  if (needsKey && !hasKey(dataDir)) {
    throw new AppError('invalid', `There is no ${KEY_FILE} in ${dataDir}. Check --data-dir, or set GATEHOUSE_KEY.`);
  }
  return withDatabase(dataDir, fn);
}
