import { z } from 'zod';
import { canonicalJson } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';
import { parseJson } from '../parse-json';
import { DISTRIBUTION_NAME } from './requirement';

export const MAX_DISTRIBUTIONS = 1000;
export const FILE_NAME = /^\w[\w.!+-]{0,250}\.(whl|tar\.gz|zip)$/;

const texts = z.array(z.string().max(2000)).max(5000);

export const distributionSchema = z.object({
  /** In lower case, with hyphens. */
  name: z.string().regex(DISTRIBUTION_NAME),
  version: z.string().regex(/^\w[\w.!+-]{0,255}$/),
  /** A wheel, or the source archive that one is built from. */
  filename: z.string().regex(FILE_NAME),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  /** As its metadata has them, markers and unused extras included. Of one that names an address, only the name. */
  requires: texts,
  scripts: texts,
});

const lockfileSchema = z.object({
  ecosystem: z.literal('pypi'),
  lockfileVersion: z.literal(1),
  /** Such as 3.12. Wheels and markers depend on it. */
  python: z.string().regex(/^3\.\d+$/),
  requirements: texts,
  constraints: texts,
  distributions: z
    .array(distributionSchema.extend({ builtWith: z.array(distributionSchema).max(MAX_DISTRIBUTIONS).optional() }))
    .max(MAX_DISTRIBUTIONS),
});
export type PythonLockfile = z.infer<typeof lockfileSchema>;
export type Distribution = PythonLockfile['distributions'][number];

export const isWheel = ({ filename }: { filename: string }): boolean => filename.endsWith('.whl');

/** Tells an artifact's lockfile from npm's. A local server can have either. */
export function isPythonLockfile(text: string): boolean {
  return parseJson(text, z.object({ ecosystem: z.literal('pypi') })) !== undefined;
}

export function parsePythonLockfile(text: string): PythonLockfile {
  const lockfile = parseJson(text, lockfileSchema);
  if (lockfile) return lockfile;
  throw new CollectError('install-failed', 'The lockfile cannot be read. Audit the server without the earlier pin.');
}

/** The same distributions always give the same text. */
export function pythonLockfileText(lockfile: PythonLockfile): string {
  return JSON.stringify(JSON.parse(canonicalJson(lockfile)), null, 2);
}
