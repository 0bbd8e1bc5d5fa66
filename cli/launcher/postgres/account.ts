import { spawnSync, type SpawnOptions } from 'node:child_process';
import { statSync } from 'node:fs';
import { isRoot } from '../processes';

export interface Account {
  uid: number;
  gid: number;
}

const NOBODY: Account = { uid: 65534, gid: 65534 };

function systemAccount(name: string): Account | null {
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(spawnSync('id', [flag, name], { encoding: 'utf8' }).stdout));
  return uid && gid ? { uid, gid } : null;
}

/** PostgreSQL refuses to run as root, so root runs it as someone else: null for everyone but root. */
export function accountFor(clusterFolder: string): Account | null {
  if (!isRoot()) return null;
  const owner = statSync(clusterFolder, { throwIfNoEntry: false });
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  return systemAccount('postgres') ?? NOBODY;
}

/** PostgreSQL's programs get neither our secrets nor the user's PG* variables, and a working folder they can enter. */
export function runAs(account: Account | null): Pick<SpawnOptions, 'uid' | 'gid' | 'cwd' | 'env'> {
  const { PATH, LD_LIBRARY_PATH, NODE_ENV } = process.env;
  return { ...account, cwd: '/', env: { PATH, LD_LIBRARY_PATH, NODE_ENV, LC_ALL: 'C', TZ: 'UTC' } };
}
