import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';
import type { Contents } from '../contents/contents';
import { objectsRefusal, plainText } from './local-repository';
import { COMMIT, makeGitDirectory, runGit, type GitCall } from './run-git';

type Repository = NonNullable<Contents['git']>;

/** One version of a file, with the first commit that had it. */
export interface PastFile {
  id: string;
  size: number;
  /** From the server's folder. */
  path: string;
  commit: string;
}

export function shallowEnds({ directory }: Repository): string[] {
  return plainText(path.join(directory, 'shallow'))
    .split('\n')
    .filter((id) => COMMIT.test(id));
}

/** Shows git a repository's objects through an empty Git directory of Gatehouse's own. */
export function withObjects<T>(
  git: Repository,
  options: CollectOptions,
  work: (call: GitCall) => Promise<T>,
): Promise<T> {
  return withWorkFolder(options.cacheDir, async (directory) => {
    const refusal = objectsRefusal(git.directory);
    if (refusal) throw new CollectError('unsupported', `The Git history was not read: ${refusal}.`);
    await makeGitDirectory(directory);
    const ends = shallowEnds(git);
    if (ends.length > 0) await writeFile(path.join(directory, 'shallow'), `${ends.join('\n')}\n`);
    return work({ directory, objects: path.join(git.directory, 'objects'), signal: options.signal });
  });
}

/** Every version of the server's files in the newest commits, newest first. */
export async function pastFiles(
  { prefix = '' }: Repository,
  tips: string[],
  maxCommits: number,
  call: GitCall,
): Promise<{ files: PastFile[]; commits: number }> {
  const flags = ['--raw', '--root', '-m', '--full-history', '--no-abbrev', '--no-renames', '-z', '--format=%H'];
  const args = [
    'log',
    '--stdin',
    ...flags,
    `--max-count=${maxCommits}`,
    '--',
    ...(prefix ? [`:(literal)${prefix}`] : []),
  ];
  const fields = (await runGit(args, { ...call, input: `${tips.join('\n')}\n` })).toString().split('\0');
  const versions = new Map<string, Omit<PastFile, 'size'>>();
  const commits = new Set<string>();
  let commit = '';
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at]?.trim() ?? '';
    if (COMMIT.test(field)) commits.add((commit = field));
    if (!field.startsWith(':')) continue;
    const [, mode = '', , id = ''] = field.split(' ');
    const file = (fields[++at] ?? '').slice(prefix.length);
    if (mode.startsWith('100')) versions.set(`${id} ${file}`, { id, path: file, commit });
  }
  const input = [...versions.values()].map(({ id }) => `${id}\n`).join('');
  const sizes = (await runGit(['cat-file', '--batch-check=%(objectsize)'], { ...call, input })).toString().split('\n');
  // A partial clone lacks some, which then have no size.
  const files = [...versions.values()].map((version, index) => ({ ...version, size: Number(sizes[index]) }));
  return { files, commits: commits.size };
}

/** Those of a working folder's files that its ignore files name, and its current commit does not hold. */
export async function ignoredAmong(
  files: string[],
  { workingFolder, git }: Contents,
  options: CollectOptions,
): Promise<Set<string>> {
  if (!workingFolder || files.length === 0) return new Set();
  const prefix = git?.prefix ?? '';
  const listOf = (printed: Buffer): string[] => printed.toString().split('\0');
  const ignored = await withWorkFolder(options.cacheDir, async (directory) => {
    await makeGitDirectory(directory);
    const workTree = workingFolder.slice(0, workingFolder.length - prefix.length);
    const input = files.map((file) => `./${prefix}${file}\0`).join('');
    return runGit(['check-ignore', '--no-index', '-z', '--stdin'], {
      directory,
      workTree,
      input,
      signal: options.signal,
    });
    // It also fails when none is ignored.
  }).then(listOf, () => []);
  if (ignored.length === 0) return new Set();
  const commit = git?.commit;
  const tracked = commit
    ? await withObjects(git, options, (call) => runGit(['ls-tree', '-r', '-z', '--name-only', commit], call)).then(
        listOf,
        () => null,
      )
    : [];
  const [named, committed] = [new Set(ignored), new Set(tracked)];
  return new Set(
    tracked ? files.filter((file) => named.has(`./${prefix}${file}`) && !committed.has(prefix + file)) : [],
  );
}
