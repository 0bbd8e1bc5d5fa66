import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import { CollectError } from '../collect-error';
import type { Contents } from '../contents/contents';
import { folderContents } from '../contents/folder-contents';
import { repositoryOf } from '../git/local-repository';
import { isWithin, statOf } from '../paths';
import type { Confinement } from './confinement';
import type { CommandPlan } from './plan-command';

export type LocalFiles = Pick<CommandPlan, 'argv' | 'files' | 'named'>;

/** The server's package, without installed dependencies. A script that lies in a shared folder stands alone. */
export async function localContents(
  source: Source,
  { files, named }: LocalFiles,
  confinement: Confinement,
  { signal }: CollectOptions,
): Promise<Contents> {
  const isOwn = (file: string): boolean => path.basename(file) !== 'node_modules' && !statOf(`${file}/pyvenv.cfg`);
  const [first] = files.filter(isOwn);
  if (first === undefined) {
    throw new CollectError('unsupported', 'The command names no file of its own. Put its code in a script.');
  }
  const { hidden } = confinement;
  if (!statOf(first)?.isDirectory()) {
    const folder = path.dirname(first);
    const only = files.filter((file) => path.dirname(file) === folder && statOf(file)?.isFile());
    const contents = await folderContents(folder, { hidden, signal, only: only.map((file) => path.basename(file)) });
    return { ...contents, workingFolder: folder };
  }
  // The folder that was asked for is read whole, even where its script belongs to a package inside it.
  const given = source.type === 'folder' ? confinement.admit(path.resolve(source.path)) : first;
  const root = isWithin(first, given) && !confinement.isShared(given) ? given : first;
  const contents = await folderContents(root, { hidden, signal });
  const outside = named.filter((file) => !isWithin(file, root));
  return {
    ...contents,
    omitted: [
      ...contents.omitted,
      ...outside.map((file) => ({ path: path.basename(file), reason: 'It lies outside the server’s folder.' })),
    ],
    workingFolder: root,
    git: repositoryOf(root, confinement),
  };
}
