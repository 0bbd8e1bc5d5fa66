import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Contents } from '../contents/contents';
import { MEGABYTE } from '../limits';
import type { Confinement } from '../local/confinement';
import { ancestorsOf, realPathOf } from '../paths';
import { COMMIT } from './run-git';

// A folder's .git is hostile. Its refs are read here as plain files, and git is shown nothing but its objects.

const MAX_REFS = 2000;

/** Empty for anything but a regular file of a sane size. */
export function plainText(file: string): string {
  const stats = realPathOf(file) === file ? lstatSync(file) : null;
  return stats?.isFile() && stats.size < 16 * MEGABYTE ? readFileSync(file, 'utf8') : '';
}

/** The checkout that a folder lies in. */
export function repositoryOf(folder: string, confinement: Confinement): Contents['git'] {
  const top = [folder, ...ancestorsOf(folder)].find(
    (above) => confinement.allows(above) && !confinement.isShared(above) && existsSync(path.join(above, '.git')),
  );
  if (top === undefined) return undefined;
  const dotGit = path.join(top, '.git');
  const prefix = top === folder ? '' : `${path.relative(top, folder)}/`;
  // A worktree or a submodule keeps its repository elsewhere, which must be allowed as well.
  const follow = (from: string, to: string): string | null => realPathOf(path.resolve(from, to.trim()));
  const own = follow(top, /^gitdir: (.+)/.exec(plainText(dotGit))?.[1] ?? '.git');
  const directory = own && follow(own, plainText(path.join(own, 'commondir')) || '.');
  const isAllowed = (found: string): boolean => confinement.allows(found.replace(/\/\.git(\/.*)?$/, ''));
  if (!own || !directory || ![own, directory].every(isAllowed)) return { directory: dotGit, commit: null, prefix };
  const head = plainText(path.join(own, 'HEAD')).trim();
  const commit = COMMIT.test(head) ? head : (refsOf(directory).get(head.replace(/^ref: /, '')) ?? null);
  return { directory, commit, prefix };
}

/** Branches and tags, by full name. */
function refsOf(directory: string): Map<string, string> {
  const packed = plainText(path.join(directory, 'packed-refs')).matchAll(/^(\w{40}) (refs\/(?:heads|tags)\/.+)$/gm);
  const loose = ['refs/heads', 'refs/tags'].flatMap((kind) =>
    entriesBelow(path.join(directory, kind)).map((file) => [path.relative(directory, file), plainText(file).trim()]),
  );
  const refs = [...[...packed].map(([, id, name]) => [name, id]), ...loose] as [string, string][];
  return new Map(refs.filter(([, id]) => COMMIT.test(id)));
}

/** The commits that history is read from. */
export function tipsOf({ directory, commit }: NonNullable<Contents['git']>): string[] {
  return [...new Set([...(commit ? [commit] : []), ...refsOf(directory).values()])].slice(0, MAX_REFS);
}

/** Why git may not be shown these objects, or null if it may. A link or an alternate could lead to anybody's. */
export function objectsRefusal(directory: string): string | null {
  const objects = path.join(directory, 'objects');
  if (realPathOf(objects) !== objects) return 'its objects are missing, or lie outside the allowed folders';
  if (/objectformat\s*=\s*sha256/i.test(plainText(path.join(directory, 'config')))) return 'it uses SHA-256 ids';
  const borrows = existsSync(path.join(objects, 'info/alternates'));
  return borrows ||
    entriesBelow(objects).some((file) => !lstatSync(file, { throwIfNoEntry: false })?.isFile() && existsSync(file))
    ? 'it borrows objects from elsewhere'
    : null;
}

/** All but folders. Links are listed, and not followed. */
function entriesBelow(folder: string): string[] {
  if (realPathOf(folder) !== folder || !lstatSync(folder).isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? entriesBelow(file) : [file];
  });
}
