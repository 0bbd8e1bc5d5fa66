import * as pep440 from '@renovatebot/pep440';
import semver from 'semver';

/** Negative when the first is older. NaN when either is no version, which makes every comparison false. */
export type VersionOrder = (a: string, b: string) => number;

const semverOrder: VersionOrder = (a, b) => {
  // Records sometimes shorten 1.2.0 to 1.2.
  const [first, second] = [a, b].map(
    (text) => semver.parse(text, true) ?? (/^\d+(\.\d+)?$/.test(text) && semver.coerce(text)),
  );
  return first && second ? first.compare(second) : NaN;
};

const pythonOrder: VersionOrder = (a, b) => (pep440.valid(a) && pep440.valid(b) ? pep440.compare(a, b) : NaN);

/** Debian Policy 5.6.12: a tilde sorts before the end of the text, and letters before other signs. */
function weightOf(character = ''): number {
  if (character === '~') return -1;
  return character === '' ? 0 : character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256);
}

function debianPartOrder(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((text) => [...text.matchAll(/(\D*)(\d*)/g)]);
  for (let run = 0; run < Math.max(first.length, second.length); run++) {
    const [, signs = '', digits = ''] = first[run] ?? [];
    const [, otherSigns = '', otherDigits = ''] = second[run] ?? [];
    for (let at = 0; at < Math.max(signs.length, otherSigns.length); at++) {
      if (signs[at] !== otherSigns[at]) return weightOf(signs[at]) - weightOf(otherSigns[at]);
    }
    if (BigInt(digits) !== BigInt(otherDigits)) return BigInt(digits) < BigInt(otherDigits) ? -1 : 1;
  }
  return 0;
}

const debianOrder: VersionOrder = (a, b) => {
  const [first, second] = [a, b].map((text) => /^(?:(\d+):)?(\d.{0,255}?)(?:-([^-]*))?$/.exec(text));
  if (!first || !second) return NaN;
  return [1, 2, 3].reduce((order, part) => order || debianPartOrder(first[part] ?? '', second[part] ?? ''), 0);
};

/** Alpine's suffixes in order. The empty one is the release itself. */
const APK_SUFFIXES = ['alpha', 'beta', 'pre', 'rc', '', 'cvs', 'svn', 'git', 'hg', 'p'];

/** Its numbers, letter, suffixes and revision, as one list. -1 ends the numbers, so that 1.2 is before 1.2.0. */
function apkParts(version: string): number[] | null {
  const match = /^(\d+(?:\.\d+)*)([a-z]?)((?:_[a-z]+\d*)*)(?:~[0-9a-f]+)?(?:-r(\d+))?$/.exec(version);
  if (!match) return null;
  const [, numbers = '', letter = '', suffixes = '', revision = '0'] = match;
  const ranks = [...`${suffixes}_`.matchAll(/_([a-z]*)(\d*)/g)].flatMap(([, word = '', count]) => [
    APK_SUFFIXES.indexOf(word),
    Number(count),
  ]);
  return [...numbers.split('.').map(Number), -1, letter.charCodeAt(0) || 0, ...ranks, Number(revision)];
}

const apkOrder: VersionOrder = (a, b) => {
  const [first, second] = [a, b].map(apkParts);
  return first && second ? first.reduce((order, part, at) => order || part - (second[at] ?? 0), 0) : NaN;
};

/** By OSV's name of the ecosystem. These are the ones that an archive is imported for. */
export const VERSION_ORDERS = new Map<string, VersionOrder>([
  ['npm', semverOrder],
  ['PyPI', pythonOrder],
  ['Debian', debianOrder],
  ['Ubuntu', debianOrder],
  ['Alpine', apkOrder],
  ['Wolfi', apkOrder],
  ['Chainguard', apkOrder],
]);
