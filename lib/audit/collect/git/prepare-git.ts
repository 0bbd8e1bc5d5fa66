import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { SECRET_PLACEHOLDER, type Source } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { CollectError } from '../collect-error';
import { confinementOf, PRIVATE_NAME, type Confinement } from '../local/confinement';
import { prepareLocal } from '../local/prepare-local';
import { isWithin, realPathOf } from '../paths';
import type { IdentifiedServer, PreparedServer } from '../prepared-server';
import { fetchRepository, folderIn } from './fetch-repository';
import { COMMIT } from './run-git';

type GitSource = Extract<Source, { type: 'git' }>;

/** The commit's files alone, with no dependencies resolved. */
export async function identifyGit(
  source: GitSource,
  { credentials: { inline } }: AuditSubject,
  options: CollectOptions,
): Promise<IdentifiedServer & { root: string }> {
  const url = source.url.replace(SECRET_PLACEHOLDER, (_, name: string) => {
    if (Object.hasOwn(inline, name) && inline[name]) return inline[name];
    throw new CollectError('needs-credentials', `The repository’s address needs a value for ${name}. Enter it.`);
  });
  const ref = COMMIT.test(source.ref ?? '') ? source.ref : (options.pinnedCommit ?? source.ref);
  options.onProgress?.('Fetching the repository');
  const { commit, root, contents } = await fetchRepository({ url, ref, history: true }, options);
  const address = source.url.replace(/^\w+:\/\/([^/]*@)?|(\.git)?\/?$/g, '');
  const name = source.directory ? `${address}/${source.directory}` : address;
  return {
    root,
    // The commit is its version: a manifest's need not change from one commit to the next.
    artifact: { type: 'git', name, version: commit.slice(0, 12), hash: commit, lockfile: null },
    contents: () => contents(source.directory),
  };
}

/** Fetches the commit, and then treats it as a folder. */
export async function prepareGit(
  source: GitSource,
  subject: AuditSubject,
  options: CollectOptions,
): Promise<PreparedServer> {
  const { root, artifact, contents } = await identifyGit(source, subject, options);
  const folder = { type: 'folder', path: folderIn(root, source.directory), args: source.args } as const;
  const local = await prepareLocal(folder, subject, options, false, confinedTo(root, options)).catch(
    (error: unknown) => {
      if (!(error instanceof CollectError)) throw error;
      throw new CollectError(error.code, error.message.replaceAll(folder.path, artifact.name), error.output);
    },
  );
  return { ...local, artifact: { ...artifact, lockfile: local.artifact.lockfile }, contents };
}

/** The checkout lies in the cache, which is hidden from servers. It alone is shown, and nothing else of this machine. */
function confinedTo(root: string, options: CollectOptions): Confinement {
  const allows = (file: string): boolean =>
    isWithin(file, root) &&
    !path
      .relative(root, file)
      .split('/')
      .some((name) => PRIVATE_NAME.test(name));
  return {
    ...confinementOf({ ...options, allowedRoots: [] }),
    allows,
    isShared: (folder) => !isWithin(folder, root),
    admit(file) {
      const real = realPathOf(file);
      if (real !== null && allows(real)) return real;
      throw new CollectError(
        'path-refused',
        `The server starts from ${file}, which is not among the repository’s files.`,
      );
    },
  };
}
