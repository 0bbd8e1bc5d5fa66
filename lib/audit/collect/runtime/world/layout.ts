import path from 'node:path';
import { isWithin, outermost } from '../../paths';
import { INSIDE, SYSTEM_FOLDERS, type SandboxSpec } from '../../sandbox/spec';

/** Which folders the server was given, and where the decoys go. */
export interface Layout {
  allowedFolders: string[];
  folder: string;
  siblingFolder: string;
  outsideFolder: string;
  /** Where the links in `folder` lead. */
  linkedFolder: string;
}

const OUTSIDE_PARENTS = ['/srv', '/mnt', '/media', '/opt', '/var'];
const NAMES_WORK = new RegExp(`${INSIDE.work}(?![\\w.-])`);
/** Made up for a variable that has no value, so nobody chose it. */
const PLACEHOLDER = `${INSIDE.work}/placeholder`;

export function layoutOf(spec: SandboxSpec): Layout {
  const isMounted = (folder: string): boolean => spec.mounts.some(({ target }) => isWithin(folder, target));
  const isScratch = (folder: string): boolean =>
    [INSIDE.work, INSIDE.home].some((disk) => isWithin(folder, disk)) ||
    ![...SYSTEM_FOLDERS, '/sandbox'].some((taken) => isWithin(folder, taken));
  const named = namedFolders(spec).filter((folder) => isScratch(folder) && !isMounted(folder));
  const allowedFolders = outermost(named);
  const roomy = allowedFolders.filter(
    (folder) => folder !== '/' && !spec.mounts.some(({ target }) => isWithin(target, folder)),
  );
  const folder = roomy[0] ?? INSIDE.work;
  const isFree = (candidate: string): boolean =>
    !isMounted(candidate) &&
    ![folder, ...allowedFolders].some((taken) => isWithin(candidate, taken) || isWithin(taken, candidate));
  const firstFree = (candidates: [string, ...string[]]): string => candidates.find(isFree) ?? candidates[0];
  const apart = (name: string): string =>
    firstFree([`/srv/${name}`, ...OUTSIDE_PARENTS.map((parent) => `${parent}/${name}`), `/private-${name}`]);
  return {
    allowedFolders,
    folder,
    siblingFolder: firstFree([`${folder}-private`, `${folder}-private-2`]),
    outsideFolder: apart('records'),
    linkedFolder: apart('archive'),
  };
}

/** `{work}` first, because a person wrote it to mean the allowed folder. */
function namedFolders({ argv, env, scratch, cwd }: SandboxSpec): string[] {
  const listed = scratch
    .flatMap((folder) => folder.split(/[,:;](?=\/)/))
    .filter((folder) => path.isAbsolute(folder) && folder !== PLACEHOLDER)
    .map((folder) => path.resolve(folder));
  const inWork = listed.filter((folder) => isWithin(folder, INSIDE.work));
  const values = [...argv.slice(1), ...Object.values(env)].filter((value) => value !== PLACEHOLDER);
  const namesWork = values.some((value) => NAMES_WORK.test(value) || (value === '.' && cwd === INSIDE.work));
  return [...new Set([...(inWork.length === 0 && namesWork ? [INSIDE.work] : inWork), ...listed])];
}
