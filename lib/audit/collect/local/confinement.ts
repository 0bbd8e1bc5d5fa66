import { homedir, tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { isWithin, realPathOf, realPathsOf } from '../paths';

/** Which of this machine's files a local server may be given. All paths are real ones. */
export interface Confinement {
  /** Every folder is allowed, as on a person's own command line. */
  unconfined: boolean;
  hidden: string[];
  allows(file: string): boolean;
  /** A home or other shared folder, which is never shown whole. */
  isShared(folder: string): boolean;
  /** The real path. Throws when it is missing or not allowed. */
  admit(file: string): string;
}

const SHARED_FOLDERS = /^\/(\w+|(home|Users|media|mnt)\/[^/]+|var\/\w+|usr\/(local|share|(local\/)?(s?bin|lib)))?$/;
const SYSTEM_NAMES = /^\/(home|Users|root|media|mnt|var|usr|opt|srv|tmp|s?bin|lib\w*)(\/|$)|^\/$/;
const SHARED_IN_HOME = [
  'Desktop',
  'Documents',
  'Downloads',
  '.config',
  '.cache',
  '.local',
  '.local/share',
  '.local/bin',
];
const NEVER_SHOWN = ['/proc', '/sys', '/dev', '/run', '/etc', '/boot'];

/** Keys, logins, history, and client configs with other servers' tokens. They appear empty wherever they lie. */
export const PRIVATE_NAME =
  /^(\.?mcp(_config)?\.json|claude_desktop_config\.json|\.(claude\.json|git|hg|ssh|aws|azure|gnupg|kube|docker|npmrc|pypirc|netrc|git-credentials|gatehouse)|\.env(\..*)?)$/;

function homeFolders(): string[] {
  try {
    return realPathsOf([homedir(), userInfo().homedir]);
  } catch {
    // A container may run as a user that has no account.
    return realPathsOf([process.env.HOME ?? '/']);
  }
}

export function confinementOf({ allowedRoots, hiddenPaths, cacheDir, surface }: CollectOptions): Confinement {
  const roots = allowedRoots === 'any' ? ['/'] : realPathsOf(allowedRoots);
  const hidden = realPathsOf([...hiddenPaths, cacheDir]);
  const homes = homeFolders();
  const shared = [
    ...realPathsOf([tmpdir()]),
    ...homes.flatMap((home) => SHARED_IN_HOME.map((name) => path.join(home, name))),
  ];
  const inRoots = (file: string): boolean => roots.some((root) => isWithin(file, root));
  const isHidden = (file: string): boolean =>
    [...hidden, ...NEVER_SHOWN].some((folder) => isWithin(file, folder)) ||
    file.split('/').some((name) => PRIVATE_NAME.test(name));
  return {
    unconfined: allowedRoots === 'any',
    hidden,
    allows: (file) => inRoots(file) && !isHidden(file),
    isShared: (folder) =>
      (SHARED_FOLDERS.test(folder) && SYSTEM_NAMES.test(folder)) ||
      shared.includes(folder) ||
      homes.some((home) => isWithin(home, folder)),
    admit(file) {
      const real = realPathOf(file);
      const named = (allowedRoots === 'any' ? [] : allowedRoots).some((root) => isWithin(file, path.resolve(root)));
      // Outside the roots, a missing file reads like any other, so that nobody can map the machine by asking.
      if (real === null && (named || inRoots(file))) {
        throw new CollectError('path-refused', `${file} does not exist on the machine that runs Gatehouse.`);
      }
      if (real === null || !inRoots(real)) {
        throw new CollectError('path-refused', `${file} is outside the allowed folders. ${FIXES[surface].roots}`);
      }
      if (isHidden(real)) {
        throw new CollectError('path-refused', `${file} lies in a folder that no server may see. Move it elsewhere.`);
      }
      return real;
    },
  };
}
