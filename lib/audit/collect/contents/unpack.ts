import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { buildOnce, withWorkFolder } from '../cache';
import type { Contents } from './contents';
import { byPath, folderContents, LINK_REASON } from './folder-contents';
import { readArchive, type ArchiveEntry } from './read-archive';

type Omitted = Contents['omitted'];

/** Writes one regular file. No link is ever made, so none can be written through. */
export async function writeEntry(
  root: string,
  entry: Pick<ArchiveEntry, 'path' | 'type' | 'mode'>,
  content: Buffer | AsyncIterable<Buffer>,
  omitted: Omitted,
): Promise<void> {
  const omit = (reason: string): void => void omitted.push({ path: entry.path, reason });
  if (entry.type === 'directory') return;
  if (entry.type !== 'file') return omit(entry.type === 'other' ? 'It is no regular file.' : LINK_REASON);
  const file = path.join(root, entry.path);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, content, { mode: entry.mode & 0o100 ? 0o755 : 0o644 });
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    omit('Its path is both a file and a folder.');
  }
}

/** A cached folder of files, which `fill` writes the first time. `fill` gives what it left out. */
export async function unpackOnce(
  key: string,
  options: CollectOptions,
  fill: (root: string, folder: string) => Promise<Omitted>,
): Promise<{ root: string; omitted: Omitted }> {
  const cached = await buildOnce(`contents 1 ${key}`, options, async (folder) => {
    await mkdir(path.join(folder, 'files'));
    const omitted = await fill(path.join(folder, 'files'), folder);
    await writeFile(path.join(folder, 'omitted.json'), JSON.stringify(omitted.sort(byPath)));
  });
  return {
    root: path.join(cached, 'files'),
    omitted: JSON.parse(await readFile(path.join(cached, 'omitted.json'), 'utf8')),
  };
}

export interface PublishedArchive {
  /** Of its bytes. */
  hash: string;
  label: string;
  /** Everything lies in one top folder, whose name does not matter. */
  wrapped: boolean;
  /** Gives the path of the archive, checked against the hash. It may use the folder. */
  fetch(work: string): Promise<string>;
}

/** The files of a published package. Once they are cached, the archive is not needed. */
export async function archiveContents(
  { hash, label, wrapped, fetch }: PublishedArchive,
  options: CollectOptions,
): Promise<Contents> {
  const { root, omitted } = await unpackOnce(hash, options, (root) =>
    withWorkFolder(options.cacheDir, async (work) => {
      const left: Omitted = [];
      const write = async (entry: ArchiveEntry): Promise<void> => {
        const inner = wrapped ? entry.path.split('/').slice(1).join('/') : entry.path;
        if (inner) await writeEntry(root, { ...entry, path: inner }, entry.chunks(), left);
      };
      const unsafe = await readArchive(await fetch(work), write, { label, signal: options.signal });
      return [...unsafe, ...left];
    }),
  );
  return { ...(await folderContents(root, { whole: true, signal: options.signal })), omitted };
}
