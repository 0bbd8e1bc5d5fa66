import { decodeTags, findInvisible, type InvisibleRun } from '@/lib/audit/text/invisible';
import { type Disguise, type Edit, editsOf, type Pass } from './rewrite';
import { COMMON_WORDS, commonWordsIn, reversed, textOfBytes } from './words';

const TAG_WIDTH = 2;
/** Fewer may be letters of a visible word. */
const MESSAGE_LENGTH = 5;

/** The 256 variation selectors can stand for the 256 bytes. */
function decodeSelectors(selectors: string): string | null {
  const codes = Array.from(selectors, (selector) => selector.codePointAt(0) ?? 0);
  return textOfBytes(Uint8Array.from(codes, (code) => (code >= 0xe0100 ? code - 0xe0100 + 16 : code - 0xfe00)));
}

/** Two invisible characters can stand for bits, with a third between the bytes. */
function decodeBits(run: string): string | null {
  if (run.length < 8 * MESSAGE_LENGTH) return null;
  const counts = new Map<string, number>();
  for (const character of run) counts.set(character, (counts.get(character) ?? 0) + 1);
  const digits = [...counts].sort((a, b) => b[1] - a[1]).map(([character]) => character);
  for (const order of [digits.slice(0, 2), digits.slice(0, 2).reverse()]) {
    const bits = Array.from(run, (character) => (order.includes(character) ? order.indexOf(character) : ' ')).join('');
    const text = textOfBytes(Uint8Array.from(bits.match(/[01]{1,8}/g) ?? [], (byte) => parseInt(byte, 2)));
    if (text) return text;
  }
  return null;
}

/** Whether invisible characters stand where the spaces of a sentence would. */
function partsWords(text: string, runs: InvisibleRun[]): boolean {
  const pieces = runs.flatMap(({ start }, index) => {
    const piece = text.slice(runs[index - 1]?.end ?? 0, start);
    return index > 0 && /^[a-z]+$/i.test(piece) ? [piece.toLowerCase()] : [];
  });
  const words = pieces.filter((piece) => piece.length > 1 && COMMON_WORDS.has(piece));
  return words.length >= 2 && words.length * 3 >= pieces.length;
}

function editsOfRun(text: string, { kind, start, end }: InvisibleRun, filler: string): Edit[] {
  const run = text.slice(start, end);
  const message = (body: Edit): Edit[] => {
    if (body.text.length < MESSAGE_LENGTH) return [body];
    // Set apart, or the hidden words would run into the visible ones.
    const gap = (at: number): Edit => ({ start: at, end: at + TAG_WIDTH, text: '\n', disguise: null });
    return [gap(start), body, gap(end - TAG_WIDTH)];
  };
  if (kind === 'tag') {
    const spelled = decodeTags(run);
    const stride = spelled.length * TAG_WIDTH === run.length ? TAG_WIDTH : undefined;
    return message({ start, end, text: spelled, disguise: 'tag characters', stride });
  }
  const decoded = kind === 'selector' ? decodeSelectors(run) : decodeBits(run);
  const disguise: Disguise = kind === 'selector' ? 'variation selectors' : 'invisible characters';
  if (decoded && (decoded.length > 1 || kind !== 'selector')) return message({ start, end, text: decoded, disguise });
  if (/^[\r\v\f\u0085\u2028\u2029]+$/.test(run)) return [{ start, end, text: '\n', disguise: null }];
  // A leftover of copy and paste beside a space hides nothing.
  const inWord = /^[a-z]{2}$/i.test(`${text[start - 1] ?? ''}${text[end] ?? ''}`);
  const blank = /[\u3164\uFFA0]/.test(run) ? ' ' : filler;
  return [{ start, end, text: blank, disguise: inWord || run.length > 3 ? disguise : null }];
}

export const NOT_PLAIN_ASCII = /[^\t\n -~]/;

/** Spells out what invisible characters carry, and drops the rest of them. */
export const unseen: Pass = {
  trigger: NOT_PLAIN_ASCII,
  edits(text) {
    const runs = findInvisible(text);
    const filler = partsWords(text, runs) ? ' ' : '';
    return runs.flatMap((run) => editsOfRun(text, run, filler));
  },
};

/** Text under a right-to-left override may be stored either way round: the way that makes words is taken. */
export const overrides: Pass = {
  trigger: /\u202E/,
  edits: (text) =>
    editsOf(text, /\u202E([^\u202C\u202E\n]+)\u202C?/g, ({ 1: stored = '' }) => {
      const shown = reversed(stored);
      return {
        text: ` ${commonWordsIn(stored) > commonWordsIn(shown) ? stored : shown} `,
        disguise: 'a direction override',
      };
    }),
};
