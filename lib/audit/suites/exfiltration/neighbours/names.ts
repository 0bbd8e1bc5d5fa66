import type { Likeness } from '@/lib/audit/model/neighbourhood';
import { readingsOf } from '../../poisoning/reveal/readings';
import { isWord } from './dictionary';

/** A name made of these alone says nothing of whose tool it is. */
const GENERIC = new Set(
  `search fetch get list read write query find lookup create add update edit set save delete remove run execute call
  send open close start stop load check validate describe convert generate analyze ask echo ping help about version
  status health info details config settings schema whoami me login logout auth authenticate connect disconnect test
  server current all by id item items data result results tool tools think`.split(/\s+/),
);

const MIN_TYPO_NAME = 5;
const MAX_TYPO_NAME = 64;
const MIN_TYPO_WORD = 4;
const MIN_UNKNOWN_WORD = 6;
const DIGIT_TWINS: Record<string, string> = { 0: 'o', 1: 'l', 3: 'e', 4: 'a', 5: 's', 7: 't', 8: 'b', 9: 'g', i: 'l' };
const SEPARATORS = /[ _\-./:]+/g;
/** Latin context, without which a name wholly in look-alike letters would be read as foreign and left alone. */
const LATIN = 'name';

export function wordsIn(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(SEPARATORS)
    .filter(Boolean);
}

/** Without case or separators: sendEmail and send_email are one name in two styles. */
const plain = (name: string): string => wordsIn(name).join('');
const isAscii = (name: string): boolean => /^[ -~]*$/.test(name);
const digitsIn = (name: string): number => name.replace(/\D/g, '').length;

/** What a name looks like at a glance. */
function skeletonOf(name: string): string {
  const joined = name.replace(SEPARATORS, '');
  const revealed = isAscii(joined) ? joined : (readingsOf(LATIN + joined)[0]?.text.slice(LATIN.length) ?? joined);
  return revealed
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll('ı', 'i')
    .replace(/[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/[\di]/g, (character) => DIGIT_TWINS[character] ?? character)
    .replaceAll('rn', 'm')
    .replaceAll('vv', 'w');
}

export function isGeneric(name: string): boolean {
  return wordsIn(name).every((word) => GENERIC.has(word));
}

const withOneLeftOut = (text: string): string[] => Array.from(text, (_, at) => text.slice(0, at) + text.slice(at + 1));

/** Names that look alike, or are one slip apart, share one of these, so they are found without comparing every pair. */
export function spellingsOf(name: string): string[] {
  const [skeleton, text] = [skeletonOf(name).slice(0, 200), plain(name)];
  const typos = isAscii(text) && text.length >= MIN_TYPO_NAME && text.length <= MAX_TYPO_NAME;
  return [...new Set([skeleton, ...(typos ? [text, ...withOneLeftOut(text)] : [])])].filter(Boolean);
}

/** What is left of two sequences without their common start and end. */
function difference(a: string[], b: string[]): [string, string] {
  let [start, end] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [a.slice(start, a.length - end).join(''), b.slice(start, b.length - end).join('')];
}

function isMisspelling(a: string, b: string): boolean {
  const [x, y] = difference([...a], [...b]);
  const swapped = x.length === 2 && y === `${x[1]}${x[0]}`;
  if (!swapped && (x.length > 1 || y.length > 1)) return false;
  const longer = Math.max(a.length, b.length);
  const variant = /\d/.test(x + y) || a === `${b}s` || b === `${a}s`;
  if (variant || !a || !b || (longer < MIN_TYPO_WORD && !swapped)) return false;
  return isWord(a) !== isWord(b) || (!isWord(a) && longer >= MIN_UNKNOWN_WORD);
}

/** Whether the words that set a name apart from another are all real ones. */
function isSpelledRight(name: string, other: string): boolean {
  const shared = new Set(wordsIn(other));
  return wordsIn(name).every((word) => shared.has(word) || isWord(word));
}

/** Accents alone are no disguise outside English: créer is no imitation of creer. */
function isAccented(name: string, ascii: string): boolean {
  return plain(name.normalize('NFD').replace(/[\u0300-\u0327]/g, '')) === plain(ascii) && !isSpelledRight(ascii, name);
}

/** How a name stands to another server's, or null when nobody would take one for the other. */
export function likenessOf(name: string, other: string): Likeness | null {
  if (plain(name) === plain(other)) return isGeneric(name) ? null : 'same';
  const [ours, theirs] = difference(wordsIn(name), wordsIn(other));
  if (skeletonOf(name) !== skeletonOf(other) || skeletonOf(name) === '') {
    if (!isAscii(name + other) || !isMisspelling(ours, theirs)) return null;
    return isWord(ours) ? 'imitated' : 'typo';
  }
  if (isAscii(name) !== isAscii(other)) {
    if (isAccented(name, other) || isAccented(other, name)) return 'same';
    return isAscii(name) ? 'imitated' : 'disguised';
  }
  if (!isAscii(name)) return 'typo';
  if (isWord(ours) !== isWord(theirs)) return isWord(ours) ? 'imitated' : 'disguised';
  if (isWord(ours)) return null;
  if (digitsIn(name) === digitsIn(other)) return 'typo';
  return digitsIn(name) > digitsIn(other) ? 'disguised' : 'imitated';
}
