import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import semver from 'semver';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { guardedNpm } from '../npm/install';
import { runNpm } from '../npm/npm-cli';
import type { Contents } from './contents';
import { archiveContents } from './unpack';

const STRONGEST_FIRST = ['sha512', 'sha384', 'sha256', 'sha1'];

/** The published tarball's files. No script runs. */
export function npmContents(
  name: string,
  version: string,
  integrity: string,
  options: CollectOptions,
): Promise<Contents> {
  const label = `${name}@${version}`;
  async function fetch(cwd: string): Promise<string> {
    const installed = inNpmCache(integrity, options);
    if (await hasIntegrity(installed, integrity).catch(() => false)) return installed;
    if (!semver.valid(version)) throw new CollectError('install-failed', `"${version}" is no version of ${name}.`);
    // `npm pack` takes the registry's own tarball for a URL dependency.
    const args = ['pack', label, '--allow-remote=all', '--prefer-offline', `--pack-destination=${cwd}`];
    await runNpm(await guardedNpm(options), args, { cwd, step: `Fetching ${label}` }, options);
    const [packed = ''] = await readdir(cwd);
    if (await hasIntegrity(path.join(cwd, packed), integrity)) return path.join(cwd, packed);
    const message = `The registry sent other bytes for ${label} than the pinned hash names. Do not trust this version.`;
    throw new CollectError('install-failed', message);
  }
  return archiveContents({ hash: integrity, label, wrapped: true, fetch }, options);
}

/** Where an install leaves the tarball. Looking there first saves starting npm. */
function inNpmCache(integrity: string, { cacheDir }: CollectOptions): string {
  const hex = Buffer.from(integrity.replace(/^sha512-/, ''), 'base64').toString('hex');
  return path.resolve(cacheDir, 'npm/_cacache/content-v2/sha512', hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
}

async function hasIntegrity(file: string, integrity: string): Promise<boolean> {
  const algorithm = STRONGEST_FIRST.find((name) => integrity.includes(`${name}-`));
  if (!algorithm) return false;
  const hash = createHash(algorithm);
  await pipeline(createReadStream(file), hash);
  return integrity.split(/\s+/).includes(`${algorithm}-${hash.digest('base64')}`);
}
