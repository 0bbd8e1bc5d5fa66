import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { AppError } from '@/lib/platform/errors';
import { findOnPath, isExecutable, isRoot } from '../processes';
import { runAs, type Account } from './account';

export const OLDEST_MAJOR = 14;

export interface Binaries {
  folder: string;
  major: number;
}

/** What a cluster asks of its binaries. */
export interface Need {
  /** An existing cluster's version; null for a new one. */
  major: number | null;
  account: Account | null;
}

/** Where fetched binaries are kept. Root's are outside its home, which the database's account cannot enter. */
export function binaryCache(): string {
  if (isRoot()) return '/var/cache/gatehouse';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gatehouse');
}

/** Null unless the folder holds a server that this account can really run. */
export function probeBinaries(folder: string, account: Account | null): Binaries | null {
  if (!['postgres', 'initdb'].every((program) => isExecutable(join(folder, program)))) return null;
  const { stdout } = spawnSync(join(folder, 'postgres'), ['--version'], { ...runAs(account), encoding: 'utf8' });
  const major = /\(PostgreSQL\) (\d+)/.exec(stdout ?? '')?.[1];
  return major ? { folder, major: Number(major) } : null;
}

export function suits(major: number, need: Need): boolean {
  return need.major === null ? major >= OLDEST_MAJOR : major === need.major;
}

export function describeNeed(need: Need): string {
  return need.major === null ? `PostgreSQL ${OLDEST_MAJOR} or newer` : `PostgreSQL ${need.major}`;
}

function binFolders(parent: string, pattern: RegExp): string[] {
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => pattern.test(name)) : [];
  return names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).map((name) => join(parent, name, 'bin'));
}

function candidateFolders(): string[] {
  const onPath = findOnPath('postgres');
  return [
    ...binFolders('/usr/lib/postgresql', /^\d+$/),
    ...binFolders('/usr', /^pgsql-\d+$/),
    ...['/opt/homebrew/opt', '/usr/local/opt', '/home/linuxbrew/.linuxbrew/opt'].flatMap((homebrew) =>
      binFolders(homebrew, /^postgresql(@\d+)?$/),
    ),
    ...(onPath ? [dirname(realpathSync(onPath))] : []),
    ...binFolders(binaryCache(), /^postgresql-\d+$/),
  ];
}

function chosenBinaries(folder: string, need: Need): Binaries {
  const binaries = probeBinaries(folder, need.account);
  if (binaries && suits(binaries.major, need)) return binaries;
  const runner = need.account ? `user ${need.account.uid} (PostgreSQL does not run as root)` : 'you';
  const holds = binaries ? `PostgreSQL ${binaries.major}` : `no postgres and initdb that ${runner} can run`;
  throw new AppError(
    'unavailable',
    `GATEHOUSE_POSTGRES_BIN is ${folder}, which holds ${holds}. Point it at the bin folder of ${describeNeed(need)}, or unset it.`,
  );
}

/** Looks, and installs nothing. */
export function findInstalled(need: Need): Binaries | null {
  const chosen = process.env.GATEHOUSE_POSTGRES_BIN;
  if (chosen) return chosenBinaries(resolve(chosen), need);
  for (const folder of candidateFolders()) {
    const binaries = probeBinaries(folder, need.account);
    if (binaries && suits(binaries.major, need)) return binaries;
  }
  return null;
}
