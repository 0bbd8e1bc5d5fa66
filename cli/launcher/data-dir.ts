import { accessSync, constants, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { AppError, messageOf } from '@/lib/platform/errors';
import { CHECKOUT, IS_PACKAGED } from './checkout';
import { tryLock, type Attempt } from './lock';

/** An installed package's own folder may be read-only, and is replaced by every update. */
function defaultDataDir(): string {
  if (!IS_PACKAGED) return join(CHECKOUT, '.gatehouse');
  const { XDG_DATA_HOME = '' } = process.env;
  const usual = process.platform === 'darwin' ? 'Library/Application Support' : '.local/share';
  return join(isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), usual), 'gatehouse');
}

/** For a flag's help. */
export const DEFAULT_DATA_DIR = IS_PACKAGED ? defaultDataDir() : '.gatehouse in the checkout';

export function resolveDataDir(given?: string): string {
  return resolve(given || process.env.GATEHOUSE_DATA_DIR?.trim() || defaultDataDir());
}

/** Resolves the data folder, creates it for its owner alone if absent, and makes it this process's setting. */
export function openDataDir(given?: string): string {
  const dataDir = resolveDataDir(given);
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new AppError(
      'unavailable',
      `Cannot use ${dataDir} as the data folder (${messageOf(error)}). Run as its owner, or choose another with --data-dir.`,
    );
  }
  process.env.GATEHOUSE_DATA_DIR = dataDir;
  return dataDir;
}

/** Held by a portal while it is up (`outside` if it uses DATABASE_URL), or briefly by a command. */
export function tryLockDataDir(dataDir: string, purpose: 'portal' | 'outside' | 'command'): Promise<Attempt> {
  return tryLock(join(dataDir, 'lock'), purpose);
}
