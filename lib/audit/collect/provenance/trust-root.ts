import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { TrustedRoot } from '@sigstore/protobuf-specs';
import { BaseFetcher, Updater } from 'tuf-js';
import { DownloadHTTPError } from 'tuf-js/dist/error.js';
import { z } from 'zod';
import { HOUR } from '@/lib/platform/clock';
import { createHttpClient, type HttpClient } from '@/lib/platform/http/client';
import type { InspectOptions } from '../inspect-context';
import { jsonCache } from '../json-cache';
import { MEGABYTE } from '../limits';
import { bundledTarget, bundledTufRoot } from './bundled-trust';

export interface Trust {
  root: TrustedRoot;
  /** False for an earlier or the bundled root, which may not know Sigstore's newest logs. */
  isCurrent: boolean;
}

const TARGET = 'trusted_root.json';
const TIMEOUT_MS = 4000;

class GuardedFetcher extends BaseFetcher {
  constructor(
    private readonly client: HttpClient,
    private readonly signal?: AbortSignal,
  ) {
    super();
  }

  async fetch(url: string): Promise<NodeJS.ReadableStream> {
    const response = await this.client.fetch(url, { signal: this.signal });
    const body = Buffer.from(await response.arrayBuffer());
    // By this error the updater learns that there is no newer root.
    if (!response.ok) throw new DownloadHTTPError('Sigstore’s trust root could not be fetched.', response.status);
    return Readable.from([body]);
  }
}

/** Its root.json starts the chain of trust. The bundled one is put there unless an operator has put their own. */
export function tufFolder(cacheDir: string, url: string): string {
  return path.join(cacheDir, 'sigstore', new URL(url).host);
}

/** Refreshed through TUF once a day. After a failure, the service is left alone for an hour. */
export async function loadTrust(options: InspectOptions): Promise<Trust> {
  const url = options.sources.urls.sigstore.replace(/\/$/, '');
  const cache = jsonCache(path.join(options.cacheDir, 'sigstore'), z.string());
  let current = await cache.read(url, 24 * HOUR);
  if (current === undefined && (await cache.read([url, 'failed'], HOUR)) === undefined) {
    current = await fetchRoot(url, options).catch(() => void options.signal?.throwIfAborted());
    await cache.write(current === undefined ? [url, 'failed'] : url, current ?? '');
  }
  const text = current ?? (await cache.read(url)) ?? bundledTarget(TARGET);
  return { root: TrustedRoot.fromJSON(JSON.parse(text)), isCurrent: current !== undefined };
}

async function fetchRoot(url: string, { cacheDir, allowedRanges, signal }: InspectOptions): Promise<string> {
  const folder = tufFolder(cacheDir, url);
  const [firstRoot, targetDir] = [path.join(folder, 'root.json'), path.join(folder, 'targets')];
  await mkdir(targetDir, { recursive: true, mode: 0o700 });
  if (!existsSync(firstRoot)) await writeFile(firstRoot, bundledTufRoot());
  const client = createHttpClient({ allowedRanges, timeoutMs: TIMEOUT_MS, maxBytes: 8 * MEGABYTE });
  try {
    const updater = new Updater({
      ...{ metadataDir: folder, metadataBaseUrl: url, targetDir, targetBaseUrl: `${url}/targets` },
      fetcher: new GuardedFetcher(client, signal),
    });
    const target = await updater.getTargetInfo(TARGET);
    if (!target) throw new Error(`The repository has no ${TARGET}.`);
    return await readFile(await updater.downloadTarget(target), 'utf8');
  } finally {
    await client.close();
  }
}
