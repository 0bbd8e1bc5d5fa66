import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { buildOnce, cachePath, withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { distributionSchema, isWheel, MAX_DISTRIBUTIONS, type Distribution } from './lockfile';
import { pipDownload, runScript, type Job } from './pip';
import { OTHER_BYTES } from './pip-failure';
import { entriesOf } from './pythons';
import { normalName } from './requirement';
import { DESCRIBE_WHEELS } from './scripts';

export type CachedFile = Pick<Distribution, 'filename' | 'sha256'>;

const MAX_UNPACKED_BYTES = 8192 * MEGABYTE;
const describedSchema = z.array(
  distributionSchema.omit({ filename: true, sha256: true }).extend({ bytes: z.number() }),
);

const keyOf = ({ filename, sha256 }: CachedFile): string => `${filename} ${sha256}`;

export function cachedPathOf(file: CachedFile, { options }: Job): string {
  return path.join(cachePath(options.cacheDir, 'packages', keyOf(file)), file.filename);
}

/** Puts a fetched file in the cache under the hash of its bytes. */
export async function keepFile(file: string, { options }: Job): Promise<CachedFile> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  const kept = { filename: path.basename(file), sha256: hash.digest('hex') };
  await buildOnce(keyOf(kept), options, (folder) => copyFile(file, path.join(folder, kept.filename)));
  return kept;
}

/** Reads each wheel's metadata, and keeps the wheel in the cache. */
export async function describeWheels(wheels: string[], job: Job): Promise<Distribution[]> {
  const { data } = describedSchema.safeParse(JSON.parse(await runScript(DESCRIBE_WHEELS, wheels, job)));
  if (!data) throw new CollectError('install-failed', `A wheel of ${job.label} has malformed metadata.`);
  if (data.length > MAX_DISTRIBUTIONS || data.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_UNPACKED_BYTES) {
    const limits = `${MAX_DISTRIBUTIONS} distributions, ${MAX_UNPACKED_BYTES / MEGABYTE} MB unpacked`;
    throw new CollectError('too-large', `Installing ${job.label} would go past a limit (${limits}).`);
  }
  const described = data.map(async ({ name, version, requires, scripts }, index) => ({
    ...{ name: normalName(name), version, requires, scripts },
    ...(await keepFile(wheels[index] ?? '', job)),
  }));
  return (await Promise.all(described)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Fetches those of the pinned files that the cache lacks. */
export async function fetchPinned(distributions: Distribution[], job: Job): Promise<void> {
  const missing = (): Distribution[] => distributions.filter((file) => !existsSync(cachedPathOf(file, job)));
  const fetchAll = (kind: 'wheels' | 'source', files: Distribution[]): Promise<void> =>
    withWorkFolder(job.options.cacheDir, async (work) => {
      const [list, folder] = [path.join(work, 'pinned.txt'), path.join(work, 'files')];
      await writeFile(
        list,
        files.map((file) => `${file.name}==${file.version} --hash=sha256:${file.sha256}\n`),
      );
      await pipDownload(kind, ['--no-deps', '--require-hashes', '-r', list], folder, `Fetching ${job.label}`, job);
      for (const file of entriesOf(folder)) await keepFile(file, job);
    });
  if (missing().some(isWheel)) await fetchAll('wheels', missing().filter(isWheel));
  for (const source of missing().filter((file) => !isWheel(file))) await fetchAll('source', [source]);
  if (missing().length > 0) throw new CollectError('install-failed', `Fetching ${job.label} failed. ${OTHER_BYTES}`);
}
