import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';

const ABANDONED_AFTER_MS = 24 * 3600_000;

export function cachePath(cacheDir: string, kind: 'packages' | 'resolved', content: string): string {
  return path.resolve(cacheDir, kind, sha256(content).replace('sha256:', ''));
}

/** A private folder on the cache's own disk, so that finished work moves into place in one step. */
export async function withWorkFolder<T>(cacheDir: string, work: (folder: string) => Promise<T>): Promise<T> {
  const parent = path.resolve(cacheDir, 'tmp');
  const folder = await mkdir(parent, { recursive: true })
    .then(() => mkdtemp(`${parent}/`))
    .catch((error: unknown) => {
      throw new CollectError('install-failed', `The package cache cannot be written to: ${messageOf(error)}`);
    });
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
    await removeAbandoned(parent).catch(() => undefined);
  }
}

/** What a killed process left behind. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const folder = path.join(parent, name);
    if (Date.now() - (await stat(folder)).mtimeMs > ABANDONED_AFTER_MS) await rm(folder, { recursive: true });
  }
}

/** When processes race, the first wins, and the others use its identical result. */
export async function moveIntoCache(from: string, to: string): Promise<void> {
  await mkdir(path.dirname(to), { recursive: true });
  await rename(from, to).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOTEMPTY' && error.code !== 'EEXIST') throw error;
  });
}
