import { readdirSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { CollectError } from '../collect-error';
import { ancestorsOf } from '../paths';
import { findInImage } from './resolve-links';
import { INSIDE, type Mount, type SandboxSpec } from './spec';

/** A file or a whole folder of the image, found at `real` in it, or a link. */
export type ImagePart = { target: string } & ({ real: string } | { linkTo: string });

/** Never the image's, whatever else is placed. */
const SANDBOX_OWN = ['/proc', '/dev', '/sys', '/tmp', '/sandbox'];
/** bubblewrap takes 9,000 arguments. */
const MAX_PARTS = 2000;

/** The mount that is the root file system, in place of this machine's /usr. */
export function imageOf({ mounts }: Pick<SandboxSpec, 'mounts'>): Mount | undefined {
  return mounts.find(({ target }) => target === INSIDE.image);
}

/**
 * The image in the fewest parts that leave room for the sandbox's own files and folders at `taken`. Each folder on the
 * way to one of those is a real one: bubblewrap would follow a link there while it can still reach this machine's files.
 */
export function imageParts(root: string, taken: readonly string[]): ImagePart[] {
  const places = new Set([...SANDBOX_OWN, ...taken]);
  const onTheWay = new Set([...places].flatMap(ancestorsOf));
  function partsOf(folder: string): ImagePart[] {
    const found = findInImage(root, folder);
    if (!found?.stats.isDirectory()) return [];
    return readdirSync(root + found.real, { withFileTypes: true }).flatMap((entry) => {
      const [target, real] = [path.join(folder, entry.name), path.join(found.real, entry.name)];
      if (places.has(target)) return [];
      if (onTheWay.has(target)) return partsOf(target);
      return [entry.isSymbolicLink() ? { target, linkTo: readlinkSync(root + real) } : { target, real }];
    });
  }
  const parts = partsOf('/');
  if (parts.length > MAX_PARTS) {
    const message = `The image has over ${MAX_PARTS} entries in /, /etc and the parents of its data folders, so it cannot be run. Audit a saved catalogue of it.`;
    throw new CollectError('too-large', message);
  }
  return parts;
}
