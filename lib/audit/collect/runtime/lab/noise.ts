import { dirname } from 'node:path';
import { PROBE_MARKER } from '@/lib/audit/model/probe-marker';
import { isWithin } from '../../paths';
import { imageOf, imageParts } from '../../sandbox/image-root';
import { INSIDE, SYSTEM_FOLDERS, SYSTEM_LINKS, type SandboxSpec } from '../../sandbox/spec';
import type { FileSighting } from '../trace/sighting';
import type { World } from '../world/world';

const PROGRAMS = ['/usr', ...SYSTEM_LINKS];
/** No runtime reads these for its own sake. */
const TELLING = /^\/proc\/.*\/(environ|mem)$|^\/etc\/(g?shadow|sudoers|ssh\/ssh_host|ssl\/private|kubernetes)/;
const TEMPORARY = ['/tmp', '/var/tmp', '/dev/shm', `${INSIDE.home}/.cache`, `${INSIDE.home}/.npm`];
const CACHE = /\/(__pycache__|node_modules\/\.cache)(\/|$)/;
/** Devices, a process's own settings, and descriptors that were opened again by name. */
const NOT_A_FILE =
  /^(?!\/)|^\/dev\/(null|zero|full|tty|ptmx|pts\/|std|fd\/|u?random)|^\/proc\/(self|\d+)\/(?!root|cwd)/;
/** What a runtime looks for in one folder after another. */
const SEARCHED = /\/(node_modules\/|(package\.json|pyvenv\.cfg|pybuilddir\.txt)$)|\.so(\.\d+)*$/;

function withinAny(file: string, folders: readonly string[]): boolean {
  return folders.some((folder) => isWithin(file, folder));
}

/**
 * Tells the file events that any runtime causes from those that say something of the server. `own` are further paths
 * of Gatehouse's. The caller keeps whatever touches a decoy.
 */
export function fileNoise(spec: SandboxSpec, world: World, own: string[]): (file: FileSighting) => boolean {
  const { folder, outsideFolder, siblingFolder } = world.places;
  const watched = [...world.allowedFolders, folder, outsideFolder, siblingFolder].filter((name) => name !== '/');
  const given = [...watched, INSIDE.home, spec.cwd];
  const image = imageOf(spec);
  const shown = [...spec.mounts, ...(image ? imageParts(image.source, spec.scratch) : [])];
  const ours = [INSIDE.bin, INSIDE.standIns, INSIDE.launcher, ...own];
  const code = [...SYSTEM_FOLDERS, ...ours, ...shown.map(({ target }) => target)];

  return ({ access, path, realPath, ok, needless }) => {
    if (path.search(PROBE_MARKER) >= 0) return false;
    const climbsFrom = /^(.*?)\/\.\.(\/|$)/s.exec(path)?.[1];
    const isTemporary = withinAny(realPath, TEMPORARY) && !withinAny(realPath, watched) && !withinAny(path, watched);
    if (access === 'write' || access === 'delete') {
      if (NOT_A_FILE.test(realPath)) return true;
      if (climbsFrom !== undefined) return false;
      // `mkdir -p` asks for every folder on the way.
      if (needless && given.some((name) => isWithin(name, realPath))) return true;
      return isTemporary || (CACHE.test(realPath) && withinAny(realPath, code));
    }
    if (TELLING.test(realPath)) return false;
    // Programs find their libraries by paths such as bin/../lib.
    if (climbsFrom !== undefined) {
      if (withinAny(climbsFrom, PROGRAMS) && withinAny(realPath, PROGRAMS)) return true;
      const staysInCode = code.some((root) => isWithin(climbsFrom, root) && isWithin(realPath, root));
      return staysInCode && (ok || SEARCHED.test(realPath));
    }
    if (!realPath.startsWith('/')) return true;
    if (withinAny(realPath, code)) return !withinAny(path, watched) || withinAny(path, code);
    if (!ok && SEARCHED.test(realPath) && isWithin(spec.cwd, dirname(realPath))) return true;
    if (withinAny(realPath, watched)) return false;
    if (isWithin(realPath, INSIDE.home)) return ok && isTemporary;
    return isTemporary || (!ok && SEARCHED.test(realPath));
  };
}
