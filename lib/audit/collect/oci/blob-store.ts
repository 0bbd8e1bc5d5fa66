import { createHash, type Hash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { moveIntoCache, withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';

const underWay = new Map<string, Promise<unknown>>();

/** Collectors ask for the same layers at the same time, and share one piece of work. */
export function shared<T>(key: string, work: () => Promise<T>): Promise<T> {
  // The work may have failed only because the audit that started it was cancelled.
  const joined = underWay.get(key)?.catch((error: unknown) => {
    if (error instanceof CollectError) throw error;
    return shared(key, work);
  });
  if (joined) return joined as Promise<T>;
  const started = work().finally(() => underWay.delete(key));
  underWay.set(key, started);
  return started;
}

export function blobPath(cacheDir: string, digest: string): string {
  return path.resolve(cacheDir, 'blobs', digest.replace(':', '-'));
}

export function hashFor(digest: string): Hash {
  return createHash(digest.slice(0, digest.indexOf(':')));
}

export function isDigestOf(hash: Hash, digest: string): boolean {
  return digest.endsWith(`:${hash.digest('hex')}`);
}

/** Only what has the digest that it was asked for gets into the cache. */
export function storeBlob(
  cacheDir: string,
  digest: string,
  maxBytes: number,
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  async function* verified(): AsyncGenerator<Uint8Array> {
    const hash = hashFor(digest);
    let bytes = 0;
    for await (const chunk of body) {
      hash.update(chunk);
      if ((bytes += chunk.length) > maxBytes) break;
      yield chunk;
    }
    if (bytes > maxBytes || !isDigestOf(hash, digest)) {
      const message = `What the registry sent for ${digest} does not match that digest. Check the registry, and any mirror or proxy on the way.`;
      throw new CollectError('install-failed', message);
    }
  }
  return withWorkFolder(cacheDir, async (folder) => {
    const [draft, kept] = [path.join(folder, 'blob'), blobPath(cacheDir, digest)];
    await pipeline(verified(), createWriteStream(draft));
    await mkdir(path.dirname(kept), { recursive: true, mode: 0o700 });
    await moveIntoCache(draft, kept);
  });
}
