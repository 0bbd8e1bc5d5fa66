import path from 'node:path';
import { withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';
import { ARCHIVE_LIMITS, budgetOf, safePath } from '../contents/archive-limits';
import type { Contents } from '../contents/contents';
import { folderContents, LINK_REASON } from '../contents/folder-contents';
import { unpackOnce, writeEntry } from '../contents/unpack';
import { realPathOf, statOf } from '../paths';
import { splitAddress, withRelay, type GitOptions } from './relay';
import { COMMIT, makeGitDirectory, readBlobs, runGit, type GitCall } from './run-git';

// Every failure is a CollectError. `unreachable`, `timeout` and `address-refused` say nothing about the repository.

export interface Refs {
  /** The commit of the default branch. */
  head: string | null;
  /** Commits by short name. */
  tags: Map<string, string>;
  branches: Map<string, string>;
}

export interface Checkout {
  commit: string;
  /** The cached folder of the commit's regular files. */
  root: string;
  /** Of the whole repository, or of one folder in it, with paths from there. */
  contents(directory?: string | null): Promise<Contents>;
}

/** The repository answered, and has no such ref, commit or folder. */
export class NotInRepository extends CollectError {
  constructor(message: string) {
    super('install-failed', message);
  }
}

export const HISTORY_COMMITS = 5000;

export async function listRefs(url: string, options: GitOptions): Promise<Refs> {
  const printed = await withWorkFolder(options.cacheDir, async (directory) => {
    await makeGitDirectory(directory);
    const args = ['ls-remote', 'origin', 'HEAD', 'refs/tags/*', 'refs/heads/*'];
    return withRelay(url, options, (remote) => runGit(args, { directory, remote, signal: options.signal }));
  });
  const refs: Refs = { head: null, tags: new Map(), branches: new Map() };
  // The commit of an annotated tag follows the tag, and so replaces it.
  const lines = /^([0-9a-f]{40})\t(?:HEAD|refs\/(tags|heads)\/(.+?)(?:\^\{\})?)$/gm;
  for (const [, commit = '', kind, name = ''] of printed.toString().matchAll(lines)) {
    if (kind) refs[kind === 'tags' ? 'tags' : 'branches'].set(name, commit);
    else refs.head = commit;
  }
  return refs;
}

/** A full commit id stands for itself, so no branch of that name can pose as it. */
export async function resolveRef(url: string, ref: string | null, options: GitOptions): Promise<string> {
  if (ref !== null && COMMIT.test(ref.toLowerCase())) return ref.toLowerCase();
  const { head, tags, branches } = await listRefs(url, options);
  const [, kind, name = ''] = /^(?:refs\/(tags|heads)\/)?(.*)$/s.exec(ref ?? 'HEAD') ?? [];
  const commit =
    name === 'HEAD' ? head : (kind !== 'heads' && tags.get(name)) || (kind !== 'tags' && branches.get(name));
  if (commit) return commit;
  const lacks = ref === null ? 'has no default branch' : `has no tag or branch "${ref}"`;
  throw new NotInRepository(`${splitAddress(url).address} ${lacks}. Name a tag, a branch or a full 40-digit commit.`);
}

/**
 * One commit's files, by a tag, a branch, a full commit id, or null for the default branch. None of the repository's
 * code runs, and a cached commit needs no network. With `history`, earlier commits come too.
 */
export async function fetchRepository(
  { url, ref, history = false }: { url: string; ref: string | null; history?: boolean },
  options: GitOptions,
): Promise<Checkout> {
  const { address, authorization } = splitAddress(url);
  const commit = await resolveRef(url, ref, options);
  // The credentials are in the key, so that nobody without them gets a private repository from the cache.
  const key = JSON.stringify(['git', address, authorization, commit, history]);
  const { root, omitted } = await unpackOnce(key, options, async (files, folder) => {
    const call = { directory: path.join(folder, 'repository'), signal: options.signal };
    await makeGitDirectory(call.directory);
    const fetch = (depth: number): Promise<unknown> => {
      const flags = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', `--depth=${depth}`];
      const args = ['fetch', ...flags, 'origin', `${commit}:refs/heads/fetched`];
      return withRelay(url, options, (remote) => runGit(args, { ...call, remote }));
    };
    await fetch(history ? HISTORY_COMMITS : 1).catch((error: unknown) => {
      if (!(error instanceof CollectError)) throw error;
      if (history && error.code === 'too-large') return fetch(1);
      const isAbsent = /not our ref|unadvertised object|find remote ref|non-commit object/.test(error.output);
      throw isAbsent ? new NotInRepository(`${address} has no commit ${commit}.`) : error;
    });
    return writeTree(commit, files, call);
  });
  return {
    commit,
    root,
    async contents(directory = null) {
      const folder = folderIn(root, directory);
      const prefix = folder === root ? '' : `${path.relative(root, folder)}/`;
      return {
        ...(await folderContents(folder, { whole: true, signal: options.signal })),
        omitted: omitted
          .filter((entry) => entry.path.startsWith(prefix))
          .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) })),
        git: { directory: path.join(root, '../repository'), commit, prefix },
      };
    },
  };
}

export function folderIn(root: string, directory: string | null): string {
  const inner = safePath(directory ?? '');
  const folder = inner === null ? null : realPathOf(path.join(root, inner));
  if (folder !== null && statOf(folder)?.isDirectory()) return folder;
  throw new NotInRepository(`The repository has no folder "${directory}" at that commit.`);
}

/** Copies blobs as they are stored. A checkout would apply the repository's attributes, and make its links. */
async function writeTree(commit: string, root: string, call: GitCall): Promise<Contents['omitted']> {
  const listed = await runGit(['ls-tree', '-r', '-l', '-z', commit], call);
  const budget = budgetOf('The repository', ARCHIVE_LIMITS);
  const omitted: Contents['omitted'] = [];
  const blobs = listed
    .toString()
    .split('\0')
    .flatMap((line) => {
      const [, mode, id = '', size = '', name = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      if (!mode) return [];
      budget.entry(name);
      const omit = (reason: string): [] => (omitted.push({ path: name.slice(0, 200), reason }), []);
      if (safePath(name) !== name || /(^|\/)\.git(\/|$)/i.test(name)) return omit('Its path is unsafe.');
      if (mode === '160000') return omit('It is a submodule, which is not fetched.');
      if (mode === '120000') return omit(LINK_REASON);
      budget.bytes(Number(size) || 0);
      return [{ id, size: Number(size) || 0, path: name, type: 'file' as const, mode: parseInt(mode, 8) }];
    });
  for await (const [blob, content] of readBlobs(blobs, call)) await writeEntry(root, blob, content, omitted);
  return omitted;
}
