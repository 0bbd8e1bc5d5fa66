import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { CollectError } from '@/lib/audit/collect/collect-error';
import { budgetOf } from '@/lib/audit/collect/contents/archive-limits';
import { folderContents } from '@/lib/audit/collect/contents/folder-contents';
import { readArchive } from '@/lib/audit/collect/contents/read-archive';
import { AppError, messageOf } from '@/lib/platform/errors';
import { FILES, LIMITS } from '../format';
import type { Problem } from './problem';

export interface ReadFile {
  path: string;
  /** Null for what cannot be unpacked. */
  hash: string | null;
  /** Kept only of the pack's own documents. */
  bytes: Buffer | null;
}

export interface ReadPack {
  /** With paths from the manifest's folder. One path may come twice. */
  files: ReadFile[];
  problems: Problem[];
  /** What a desktop leaves in every folder that it shows or zips. */
  ignored: string[];
}

const DOCUMENTS = new Set<string>(Object.values(FILES));
const MAX_DOCUMENT_BYTES = 128 * 1024 ** 2;
const DESKTOP_LITTER = /^(\._.*|\.DS_Store|Thumbs\.db|desktop\.ini)$/;
// Honest evidence may pack as tightly as zip allows, so size alone bounds the expansion.
const READ_LIMITS = { ...LIMITS, ratio: Infinity };

async function digest(path: string, chunks: AsyncIterable<Buffer> | Buffer[]): Promise<ReadFile> {
  const hash = createHash('sha256');
  let kept: Buffer[] | null = DOCUMENTS.has(posix.basename(path)) ? [] : null;
  let size = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    if ((size += chunk.length) > MAX_DOCUMENT_BYTES) kept = null;
    kept?.push(chunk);
  }
  return { path, hash: `sha256:${hash.digest('hex')}`, bytes: kept && Buffer.concat(kept) };
}

interface Found {
  files: ReadFile[];
  refused: { path: string; reason: string }[];
}

async function fromArchive(file: string): Promise<Found> {
  const found: Found = { files: [], refused: [] };
  const unsafe = await readArchive(
    file,
    async ({ path, type, chunks }) => {
      if (type === 'directory') return;
      if (type !== 'file') return void found.refused.push({ path, reason: 'It is no regular file.' });
      const damaged = (error: unknown): ReadFile => {
        if (error instanceof CollectError && error.code === 'too-large') throw error;
        return { path, hash: null, bytes: null };
      };
      found.files.push(await digest(path, chunks()).catch(damaged));
    },
    { label: 'It', limits: READ_LIMITS },
  );
  return { ...found, refused: [...found.refused, ...unsafe] };
}

async function fromFolder(folder: string): Promise<Found> {
  const contents = await folderContents(folder, { whole: true });
  const budget = budgetOf('It', READ_LIMITS);
  for (const { path, size } of contents.files) {
    budget.entry(path);
    budget.bytes(size);
  }
  const files: ReadFile[] = [];
  for (const { path } of contents.files) files.push(await digest(path, [await contents.read(path)]));
  return { files, refused: contents.omitted };
}

async function find(source: string): Promise<Found> {
  try {
    const entry = await stat(source);
    if (!entry.isDirectory() && !entry.isFile()) throw new Error('It is neither a file nor a folder.');
    return await (entry.isDirectory() ? fromFolder(source) : fromArchive(source));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'There is no such file.' : messageOf(error);
    throw new AppError(
      'invalid',
      `Cannot read ${source}: ${cause}\nGive a decision pack’s zip, or its unpacked folder.`,
    );
  }
}

/** The folder that an archiver may have wrapped the pack in: the shallowest that has one of its telltale files. */
function rootOf(files: ReadFile[]): string | undefined {
  const holders = (names: string[]): string[] =>
    files
      .filter(({ path }) => names.includes(posix.basename(path)))
      .map(({ path }) => posix.dirname(path))
      .sort((a, b) => a.length - b.length);
  return holders([FILES.signature])[0] ?? holders([FILES.decision])[0];
}

/** Reads a zip, a tar or a folder within fixed bounds, and writes nothing. */
export async function readPack(source: string): Promise<ReadPack> {
  const { files, refused } = await find(source);
  const isLitter = ({ path }: ReadFile): boolean => DESKTOP_LITTER.test(posix.basename(path));
  const root = rootOf(files);
  if (root === undefined) {
    const advice = 'Give the "Signed archive" from a server’s History tab.';
    throw new AppError('invalid', `${source} is not a decision pack: it has no ${FILES.signature}. ${advice}`);
  }
  return {
    files: files
      .filter((file) => !isLitter(file))
      .map((file) => ({ ...file, path: posix.relative(`/${root}`, `/${file.path}`) })),
    problems: refused.map(({ path, reason }) => ({ kind: 'unsafe', path, message: reason })),
    ignored: files.filter(isLitter).map(({ path }) => path),
  };
}
