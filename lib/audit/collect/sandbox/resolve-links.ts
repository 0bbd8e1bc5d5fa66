import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';

const MAX_HOPS = 40;

/** Where a path leads in a tree that is its own root, so that neither `..` nor a link leaves it. Null for a loop. */
export function resolveLinks(file: string, targetAt: (link: string) => string | undefined): string | null {
  const ahead = file.split('/').reverse();
  let real = '/';
  let hops = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const next = path.join(real, name);
    const target = targetAt(next);
    if (target === undefined) real = next;
    else if (++hops > MAX_HOPS) return null;
    else {
      ahead.push(...target.split('/').reverse());
      if (path.isAbsolute(target)) real = '/';
    }
  }
  return real;
}

function lstatOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What a path means in an image that is unpacked at `root`. `root + real` has no link in it. */
export function findInImage(root: string, file: string): { real: string; stats: Stats } | null {
  const real = resolveLinks(file, (link) =>
    lstatOf(root + link)?.isSymbolicLink() ? readlinkSync(root + link) : undefined,
  );
  const stats = real === null ? undefined : lstatOf(root + real);
  return real !== null && stats ? { real, stats } : null;
}
