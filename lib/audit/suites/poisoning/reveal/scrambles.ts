import type { Disguise, Edit, Pass, Span } from './rewrite';
import { COMMON_WORDS, reversed } from './words';

function rot13(text: string): string {
  return text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );
}

/** Hardly a sentence of any length goes without one of these. */
const TELLING = ['the', 'and', 'you', 'your', 'this', 'user', 'all', 'with', 'from', 'every', 'ignore', 'send'];
const MIN_WORDS = 3;

/** Stretches between plain words in which several words only make sense once unscrambled. */
function scrambledSpans(text: string, scrambled: ReadonlySet<string>): Span[] {
  const spans: Span[] = [];
  let [plainEnd, first, last] = [0, 0, 0];
  const found = new Set<string>();
  const close = (plainStart: number): void => {
    if (found.size >= MIN_WORDS) {
      // Unknown words at either end belong to it as far as the nearest break.
      const lead = text.slice(plainEnd, first);
      const start = plainEnd + Math.max(...[': ', '. ', '\n'].map((stop) => lead.lastIndexOf(stop) + 1));
      spans.push({ start, end: plainStart === text.length ? plainStart : Math.max(last, plainStart - 1) });
    }
    found.clear();
  };
  for (const { 0: spelled, index } of text.matchAll(/[a-z]{2,}/gi)) {
    const word = spelled.toLowerCase();
    if (scrambled.has(word)) {
      if (found.size === 0) first = index;
      found.add(word);
      last = index + word.length;
    } else if (word.length > 2 && COMMON_WORDS.has(word)) {
      close(index);
      plainEnd = index + word.length;
    }
  }
  close(text.length);
  return spans;
}

function scramble(disguise: Disguise, undo: (text: string) => string, stride?: number): Pass {
  const scrambled = new Set([...COMMON_WORDS].map(undo).filter((word) => !COMMON_WORDS.has(word)));
  const telling = TELLING.flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)]);
  return {
    trigger: new RegExp(`\\b(?:${telling.map(undo).join('|')})\\b`),
    edits: (text) =>
      scrambledSpans(text, scrambled).map(({ start, end }): Edit => ({
        start,
        end,
        text: undo(text.slice(start, end)),
        disguise,
        stride,
      })),
  };
}

export const rotated = scramble('ROT13', rot13, 1);
export const backwards = scramble('reversal', reversed);
