import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { DAY } from '@/lib/platform/clock';
import { messageOf } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import { CollectError } from './collect-error';

const ABANDONED_AFTER_MS = DAY;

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

/** The cached folder for this content, which is built if it is not there yet. */
export async function buildOnce(
  content: string,
  { cacheDir }: CollectOptions,
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const cached = cachePath(cacheDir, 'packages', content);
  if (!existsSync(cached)) {
    await withWorkFolder(cacheDir, async (work) => {
      const folder = path.join(work, 'tree');
      await mkdir(folder);
      await build(folder);
      // The sandbox's user must be able to read it, whatever the umask.
      await promisify(execFile)('chmod', ['-R', 'u+w,a+rX,go-w,a-s', folder]);
      await moveIntoCache(folder, cached);
    });
  }
  return realpath(cached);
}

/** Keeps the outcome of a resolution, in place of any earlier one under that key. */
export function remember(cacheDir: string, key: string, text: string): Promise<void> {
  return withWorkFolder(cacheDir, async (folder) => {
    await writeFile(path.join(folder, 'entry'), text);
    await moveIntoCache(path.join(folder, 'entry'), cachePath(cacheDir, 'resolved', key));
  });
}

export function recall(cacheDir: string, key: string): Promise<string | null> {
  return readFile(cachePath(cacheDir, 'resolved', key), 'utf8').catch(() => null);
}
