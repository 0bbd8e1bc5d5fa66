import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import Config from '@npmcli/config';
import npmSettings from '@npmcli/config/lib/definitions/index.js';
import registryFetch from 'npm-registry-fetch';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { withWorkFolder } from '../cache';
import { findNpm } from '../npm/npm-cli';
import { MAX_REPLY_BYTES, noAnswer, REGISTRY_TIMEOUT_MS, type Reply } from './registry';

/** Asks a route of the registry that this package is installed from. */
export type AskNpm = (packageName: string, route: string) => Promise<Reply>;

const BODY_TIMEOUT_MS = 30_000;

export const escapedName = (name: string): string => name.replace('/', '%2f');

/** npm's own client, with the user's registry, scopes, login, proxy and certificates. */
export async function openNpmRegistry({ cacheDir, signal }: CollectOptions): Promise<AskNpm> {
  const settings = await userSettings(cacheDir);
  return async (packageName, route) => {
    try {
      const response = await registryFetch(route, {
        ...settings,
        spec: packageName,
        // A kept reply would stand in for a registry that is down, and hide bytes that have changed since.
        ...{ cache: undefined, offline: false, preferOffline: false },
        timeout: REGISTRY_TIMEOUT_MS,
        retry: { retries: 0 },
        headers: { accept: 'application/json' },
        signal: AbortSignal.any([AbortSignal.timeout(BODY_TIMEOUT_MS), ...(signal ? [signal] : [])]),
      } as registryFetch.Options);
      return await read(response.body as AsyncIterable<Buffer>);
    } catch (error) {
      signal?.throwIfAborted();
      const { statusCode, code = 'no answer' } = error as { statusCode?: number; code?: string };
      return statusCode ? { status: statusCode, body: '' } : noAnswer(code);
    }
  };
}

async function read(body: AsyncIterable<Buffer>): Promise<Reply> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) return noAnswer('its reply is too large');
    chunks.push(chunk);
  }
  return { status: 200, body: Buffer.concat(chunks).toString() };
}

/** Read in an empty project, as an install does, so that no audited folder's .npmrc has a say. */
function userSettings(cacheDir: string): Promise<object> {
  return withWorkFolder(cacheDir, async (cwd) => {
    await writeFile(path.join(cwd, 'package.json'), '{}');
    const { definitions, shorthands, flatten } = npmSettings;
    const config = new Config({
      ...{ definitions, shorthands, flatten, cwd },
      npmPath: findNpm()?.root ?? cwd,
      argv: [process.execPath, 'npm', '--workspaces=false'],
      // It writes its settings back into the environment that it is given.
      env: { ...process.env },
    });
    await config.load();
    return config.flat;
  });
}
