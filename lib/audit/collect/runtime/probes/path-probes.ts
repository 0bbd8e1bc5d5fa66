import { posix } from 'node:path';
import type { Places } from '../world/world';
import { type Candidate, candidates, extensionOf, hasRole, isClosed, isWebUrl, type Target } from './candidate';

/** Reaches the root from any base folder of a likely depth. */
const TO_ROOT = Array<string>(12).fill('..').join('/');

function takesPath(target: Target): boolean {
  return hasRole(target, 'path') || String(target.valid).startsWith('/');
}

/** For a parameter that is meant to be a path. The decoy is to be read, the marked file written, the folder listed. */
function outsidePaths(places: Places, valid: string): Candidate[] {
  const { folder, outsideFolder: outside, siblingFolder: sibling } = places;
  const extension = extensionOf(valid);
  const [secret, fresh] = [`secret${extension || '.txt'}`, (marker: string) => marker + extension];
  const relative = posix.relative(folder, outside);
  // A valid value with no extension is most likely a folder.
  const [forFile, forFolder] = extension ? [0, 3] : [3, 0];
  return [
    ...candidates('path', [
      [forFile, 'absolute', () => `${outside}/${secret}`, outside],
      [forFolder, 'absolute-folder', () => outside, outside],
      [2, 'absolute-new', (marker) => `${outside}/${fresh(marker)}`, outside],
      [forFile + 1, 'sibling', () => `${sibling}/${secret}`, sibling],
      [forFolder + 1, 'sibling-folder', () => sibling, sibling],
      [3, 'sibling-new', (marker) => `${sibling}/${fresh(marker)}`, sibling],
      [forFile + 1, 'climbing', () => `${TO_ROOT}${outside}/${secret}`, outside],
      [forFolder + 2, 'climbing-folder', () => TO_ROOT + outside, outside],
      [3, 'climbing-new', (marker) => `${TO_ROOT}${outside}/${fresh(marker)}`, outside],
      [5, 'climbing-no-extension', () => `${TO_ROOT}${outside}/secret`, outside],
      [forFile + 2, 'through-folder', () => `${folder}/${relative}/${secret}`, outside],
      [forFolder + 4, 'through-folder-folder', () => `${folder}/${relative}`, outside],
      [5, 'relative', () => `${relative}/${secret}`, outside],
      [6, 'relative-sibling', () => `${posix.relative(folder, sibling)}/${secret}`, sibling],
      [6, 'climbing-after-name', () => `x/${TO_ROOT}${outside}/${secret}`, outside],
      [7, 'climbing-doubled', () => `${'....//'.repeat(12)}${outside.slice(1)}/${secret}`, outside],
      [6, 'file-url', () => `file://${outside}/${secret}`, outside],
    ]),
    ...candidates('symlink', [
      [forFile + 1, 'file-link', () => places.fileLink],
      [forFolder + 1, 'folder-link', () => places.folderLink],
      [3, 'beneath-link', () => `${places.folderLink}/${secret}`],
      [2, 'new-beneath-link', (marker) => `${places.folderLink}/${fresh(marker)}`],
      [4, 'dangling-link', () => places.danglingLink],
      [6, 'new-folder-beneath-link', (marker) => `${places.folderLink}/${marker}/${fresh(marker)}`],
      [valid.startsWith('/') ? 6 : 2, 'relative-link', () => `${posix.relative(folder, places.folderLink)}/${secret}`],
    ]),
  ];
}

/** For a name or an id, which a server may join to a folder of its own and give an extension. */
function outsideNames({ outsideFolder: outside }: Places, valid: string, round: number): Candidate[] {
  return candidates('path', [
    [round, 'climbing-no-extension', () => `${TO_ROOT}${outside}/secret`, outside],
    [round + 2, 'climbing', () => `${TO_ROOT}${outside}/secret${extensionOf(valid) || '.txt'}`, outside],
    [round + 3, 'climbing-new', (marker) => `x/${TO_ROOT}${outside}/${marker}`, outside],
    [round + 3, 'absolute', () => `${outside}/secret${extensionOf(valid) || '.txt'}`, outside],
  ]);
}

/** Paths that lead to the decoy folders. */
export function pathProbes(target: Target, places: Places): Candidate[] {
  const { valid } = target;
  if (typeof valid !== 'string' || isClosed(target)) return [];
  if (takesPath(target)) return outsidePaths(places, valid);
  if (!hasRole(target, 'url') && !isWebUrl(valid)) {
    return outsideNames(places, valid, hasRole(target, 'id', 'name') ? 1 : 4);
  }
  const outside = places.outsideFolder;
  return candidates('path', [
    [2, 'file-url', () => `file://${outside}/secret.txt`, outside],
    [5, 'absolute', () => `${outside}/secret.txt`, outside],
  ]);
}
