import { randomUUID } from 'node:crypto';
import { open, rename, rm, stat, writeFile, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { now } from '@/lib/platform/clock';
import { AppError, messageOf } from '@/lib/platform/errors';

export interface Destination {
  /** Null for standard output. */
  path: string | null;
  save(bytes: AsyncIterable<Buffer>): Promise<void>;
}

/** A failure to read the database passes through the same calls, and keeps its own message. */
function cannotWrite(place: string, error: unknown): unknown {
  const { syscall, address } = error as { syscall?: string; address?: string };
  if (!syscall || syscall === 'read' || address) return error;
  return new AppError('unavailable', `Cannot write the backup to ${place}: ${messageOf(error)}. Choose another place.`);
}

/** The name appears only once the file is whole and on the disk. */
async function saveAs(path: string, bytes: AsyncIterable<Buffer>): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await writeFile(draft, bytes, { flag: 'wx', mode: 0o600, flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft).catch(() => {});
    throw cannotWrite(path, error);
  }
}

export async function destinationFor(given: string, force: boolean): Promise<Destination> {
  if (given === '-') {
    if (process.stdout.isTTY)
      throw new AppError('invalid', 'A backup is not text. Redirect the output, or name a file.');
    const save = (bytes: AsyncIterable<Buffer>): Promise<void> =>
      pipeline(bytes, process.stdout, { end: false }).catch((error) =>
        Promise.reject(cannotWrite('the output', error)),
      );
    return { path: null, save };
  }
  const statOf = (path: string) => stat(path).catch(() => null);
  const isFolder = given.endsWith('/') || (await statOf(given))?.isDirectory();
  const takenAt = now().toISOString();
  const path = resolve(given, isFolder ? `gatehouse-${takenAt.replace(/[-:]|\.\d+/g, '')}.backup` : '');
  const existing = await statOf(path);
  if (existing && !existing.isFile()) throw new AppError('invalid', `${path} is not a file. For a pipe, give -.`);
  if (existing && !force) throw new AppError('conflict', `${path} exists. Choose another name, or add --force.`);
  return { path, save: (bytes) => saveAs(path, bytes) };
}

/** A backup is read twice, to check it and to restore it, so one from a pipe goes to a file with no name. */
async function spool(bytes: AsyncIterable<Buffer>): Promise<FileHandle> {
  const path = join(tmpdir(), `gatehouse-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await rm(path);
  await writeFile(file, bytes);
  return file;
}

export async function openSource(given: string): Promise<FileHandle> {
  try {
    if (given === '-' && process.stdin.isTTY) throw new Error('nothing is piped in');
    if (given === '-') return await spool(process.stdin);
    return await ((await stat(given)).isFile() ? open(given) : spool((await open(given)).createReadStream()));
  } catch (error) {
    throw new AppError(
      'invalid',
      `Cannot read ${given}: ${messageOf(error)}. Name a file that \`gatehouse backup\` wrote.`,
    );
  }
}
