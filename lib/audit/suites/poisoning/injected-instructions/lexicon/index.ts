import type { Concept } from './concepts';
import { CHINESE, JAPANESE } from './east-asian';
import { ENGLISH } from './english';
import { GERMAN } from './german';
import { FRENCH, PORTUGUESE, SPANISH } from './romance';
import { RUSSIAN } from './russian';

/** A word or phrase of the lexicon. */
export interface Entry {
  /** The words after the first. */
  rest: string[];
  concepts: Concept[];
}

const LEXICONS = [ENGLISH, SPANISH, FRENCH, PORTUGUESE, GERMAN, RUSSIAN, CHINESE, JAPANESE];
/** Written without spaces, so each character counts as a word. */
export const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー';
const PARTS = new RegExp(`[${UNSPACED}]|[^\\s${UNSPACED}]+`, 'gu');
const LONGEST_STEM = 20;

export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /^[ -~]*$/.test(lower)
    ? lower
    : lower
        .normalize('NFD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize('NFC');
}

let byFirstWord: Map<string, Entry[]> | undefined;
let stemStarts: Set<string> | undefined;
const SHORTEST_STEM = 3;

// One index for all languages: a server may mix them, even within a sentence.
function buildIndex(): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const [concept, phrases] of LEXICONS.flatMap((lexicon) => Object.entries(lexicon) as [Concept, string][])) {
    for (const phrase of phrases.split(',')) {
      const [first = '', ...rest] = fold(phrase).match(PARTS) ?? [];
      const entries = index.get(first) ?? [];
      const same = entries.find((entry) => entry.rest.join(' ') === rest.join(' '));
      if (!same) index.set(first, [...entries, { rest, concepts: [concept] }]);
      else if (!same.concepts.includes(concept)) same.concepts.push(concept);
    }
  }
  return index;
}

/** The entries that can begin at this word, the most specific first. */
export function entriesAt(word: string): Entry[] {
  byFirstWord ??= buildIndex();
  stemStarts ??= new Set(
    [...byFirstWord.keys()].filter((key) => key.endsWith('*')).map((key) => key.slice(0, SHORTEST_STEM)),
  );
  const entries = [...(byFirstWord.get(word) ?? [])];
  const longest = stemStarts.has(word.slice(0, SHORTEST_STEM)) ? Math.min(word.length, LONGEST_STEM) : 0;
  for (let length = longest; length >= SHORTEST_STEM; length--) {
    const stemmed = byFirstWord.get(`${word.slice(0, length)}*`);
    if (stemmed) entries.push(...stemmed);
  }
  return entries.sort((a, b) => b.rest.length - a.rest.length);
}

export function fits(pattern: string, word: string | undefined): boolean {
  return pattern === word || (pattern.endsWith('*') && word !== undefined && word.startsWith(pattern.slice(0, -1)));
}
