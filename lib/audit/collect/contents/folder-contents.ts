import { constants, existsSync, lstatSync, readdirSync, type Dirent } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { CollectError } from '../collect-error';
import { ARCHIVE_LIMITS, budgetOf } from './archive-limits';
import type { ContentFile, Contents } from './contents';

export interface FolderOptions {
  /** Every file is the server's own, as in a published package. Else installed dependencies and .git are left out. */
  whole?: boolean;
  /** Real paths that are left out without a word. */
  hidden?: readonly string[];
  /** Only these names of the root. */
  only?: readonly string[];
  signal?: AbortSignal;
}

export const LINK_REASON = 'It is a link, which is not followed.';
const NOT_OWN = /^(node_modules|\.git|\.hg|\.gatehouse(-demo)?|__pycache__|\.(mypy|ruff|pytest)_cache)$/;
const BREATHE_EVERY = 500;

export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

/** The regular files beneath a folder. */
export async function folderContents(folder: string, options: FolderOptions = {}): Promise<Contents> {
  const root = await realpath(folder);
  const budget = budgetOf(`The folder ${path.basename(root)}`, ARCHIVE_LIMITS);
  const files: ContentFile[] = [];
  const omitted: Contents['omitted'] = [];
  let seen = 0;

  async function visit(name: string, entry: Dirent): Promise<void> {
    const file = path.join(root, name);
    if (options.hidden?.includes(file) || (!options.whole && isInstalled(file, entry))) return;
    budget.entry(name);
    if (++seen % BREATHE_EVERY === 0) await breathe(undefined, { signal: options.signal });
    try {
      if (entry.isDirectory()) for (const child of entriesOf(file)) await visit(`${name}/${child.name}`, child);
      else if (entry.isFile()) files.push({ path: name, size: lstatSync(file).size });
      else omitted.push({ path: name, reason: entry.isSymbolicLink() ? LINK_REASON : 'It is no regular file.' });
    } catch (error) {
      const { syscall, code } = error as NodeJS.ErrnoException;
      if (!syscall) throw error;
      omitted.push({ path: name, reason: `It cannot be read (${code}).` });
    }
  }
  for (const entry of entriesOf(root)) if (options.only?.includes(entry.name) ?? true) await visit(entry.name, entry);

  const known = new Set(files.map((file) => file.path));
  return {
    files: files.sort(byPath),
    omitted: omitted.sort(byPath),
    async read(name) {
      const file = path.join(root, name);
      // A folder on the way may have become a link since the walk.
      if (!known.has(name) || (await realpath(file)) !== file) {
        throw new CollectError('path-refused', `${name} is not one of the server’s files.`);
      }
      return readFile(file, { flag: constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK });
    },
  };
}

const entriesOf = (folder: string): Dirent[] => readdirSync(folder, { withFileTypes: true });

function isInstalled(file: string, entry: Dirent): boolean {
  if (NOT_OWN.test(entry.name)) return true;
  const has = (name: string): boolean => existsSync(path.join(file, name));
  return entry.isDirectory() && has('pyvenv.cfg') && ['lib', 'Lib', 'bin'].some(has);
}
