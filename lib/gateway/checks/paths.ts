import { posix } from 'node:path';

const MAX_DECODINGS = 3;
const MAX_LENGTH = 4096;

/** Windows drops the dots and spaces that end a name, and shells expand patterns to `..`. */
const CLIMBS = /^\.\.[. ]*$|^\.\.;|[{,]\.\.[,}]/;
const EXPANDS = /\$[\w{(]|`|%\w+%/;

/** How a server may read it: as written, with Unicode folded, and percent-decoded. Null if there is no end to that. */
function readingsOf(path: string): string[] | null {
  const readings = [path];
  for (let last = path; readings.length <= MAX_DECODINGS + 1; readings.push(last)) {
    const next = last
      .replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
      .normalize('NFKC');
    if (next === last) return readings;
    last = next;
  }
  return null;
}

/** A backslash parts names on Windows, and is a letter elsewhere. */
function slashed(path: string, root: string): string {
  return /^[a-z]:|\\/i.test(root)
    ? path.replaceAll('\\', '/').replace(/^[a-z]:/i, (drive) => drive.toUpperCase())
    : path;
}

function isUnder(path: string, root: string): boolean {
  const [inner, outer] = [path, root].map((text) => posix.join(slashed(text, root).normalize(), '/')) as [
    string,
    string,
  ];
  // Not from the root, a drive, a scheme or a home folder.
  if (outer === './') return path !== '' && !/^(?:[/\\~-]|[a-z][\w+.-]*:)/i.test(path);
  return path !== '' && inner.startsWith(outer) && /^[/\\]{2}/.test(path) === /^[/\\]{2}/.test(root);
}

/** `..` is refused even where it stays inside, since after a link it does not lead where the text says. */
export function isAllowedPath(path: string, roots: readonly string[]): boolean {
  const readings = path.length <= MAX_LENGTH && readingsOf(path);
  if (!readings) return false;
  const isPlain = (reading: string): boolean =>
    !/\p{Cc}|^\s/u.test(reading) && !reading.split(/[/\\]/).some((name) => CLIMBS.test(name));
  if (!readings.every(isPlain) || EXPANDS.test(readings.at(-1) ?? '')) return false;
  return roots.some((root) => {
    const spellings = readingsOf(root) ?? [root];
    return isUnder(path, root) && readings.every((reading) => spellings.some((spelt) => isUnder(reading, spelt)));
  });
}
