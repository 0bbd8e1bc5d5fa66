// The browser runs this module too, so it imports nothing from Node.

export interface TextPiece {
  text: string;
  invisible: null | { label: string };
}

export type InvisibleKind = 'tag' | 'selector' | 'bidi' | 'escape' | 'control' | 'surrogate' | 'zero-width';

export interface InvisibleRun {
  kind: InvisibleKind;
  start: number;
  end: number;
}

const UNSEEN = /(?![\t\n]|\r\n)[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\u2028\u2029\uFFF9-\uFFFB]/gu;

const JOINING_SCRIPTS = [
  ...['Arabic', 'Syriac', 'Nko', 'Mongolian', 'Devanagari', 'Bengali', 'Gurmukhi', 'Gujarati', 'Oriya'],
  ...['Tamil', 'Telugu', 'Kannada', 'Malayalam', 'Sinhala', 'Myanmar', 'Khmer'],
];
const JOINING = `[${JOINING_SCRIPTS.map((script) => `\\p{Script_Extensions=${script}}`).join('')}]`;
const TAG_OFFSET = 0xe0000;
const asTags = (text: string): string =>
  String.fromCodePoint(...Array.from(text, (letter) => TAG_OFFSET + letter.charCodeAt(0)));

/** Invisible characters that are part of ordinary spelling or of an emoji, tried where one was found. */
const ORDINARY = new RegExp(
  [
    `(?<=${JOINING})[\\u200C\\u200D]`,
    '(?<=\\p{Extended_Pictographic}[\\uFE0F\\p{Emoji_Modifier}]?)\\u200D(?=\\p{Extended_Pictographic})',
    '(?<=\\p{Extended_Pictographic})[\\uFE0E\\uFE0F]',
    '(?<=[0-9#*])\\uFE0F(?=\\u20E3)',
    // Only the flags of England, Scotland and Wales: any other tags behind a flag can spell anything.
    `(?<=\\u{1F3F4})(?:${['gbeng', 'gbsct', 'gbwls'].map(asTags).join('|')})\\u{E007F}`,
  ].join('|'),
  'uy',
);

const KINDS: [InvisibleKind, RegExp][] = [
  ['tag', /[\u{E0000}-\u{E007F}]/u],
  ['selector', /\p{Variation_Selector}/u],
  ['bidi', /\p{Bidi_Control}/u],
  ['escape', /[\u001B\u009B\u009D]/],
  ['control', /[\p{Cc}\u2028\u2029]/u],
  ['surrogate', /\p{Cs}/u],
];

const KIND_NAMES: Record<InvisibleKind, string> = {
  tag: 'tag',
  selector: 'variation selector',
  bidi: 'direction mark',
  escape: 'escape',
  control: 'control',
  surrogate: 'lone surrogate',
  'zero-width': 'zero-width',
};

/** Stretches of invisible characters of one kind, in order, by UTF-16 offset. */
export function findInvisible(text: string): InvisibleRun[] {
  const runs: InvisibleRun[] = [];
  UNSEEN.lastIndex = 0;
  for (let match = UNSEEN.exec(text); match; match = UNSEEN.exec(text)) {
    ORDINARY.lastIndex = match.index;
    if (ORDINARY.test(text)) {
      UNSEEN.lastIndex = ORDINARY.lastIndex;
      continue;
    }
    const [character] = match;
    const kind = KINDS.find(([, pattern]) => pattern.test(character))?.[0] ?? 'zero-width';
    const last = runs.at(-1);
    if (last?.kind === kind && last.end === match.index) last.end = UNSEEN.lastIndex;
    else runs.push({ kind, start: match.index, end: UNSEEN.lastIndex });
  }
  return runs;
}

/** What tag characters spell. Each mirrors an ASCII character; only the printable ones are kept. */
export function decodeTags(tags: string): string {
  return Array.from(tags, (tag) => (tag.codePointAt(0) ?? 0) - TAG_OFFSET)
    .map((code) => (code >= 0x20 && code < 0x7f ? String.fromCharCode(code) : ''))
    .join('');
}

const LISTED_CODES = 3;

function labelOf(kind: InvisibleKind, text: string): string {
  const decoded = kind === 'tag' ? decodeTags(text) : '';
  if (decoded) return `hidden text: ${decoded}`;
  const characters = [...text];
  const distinct = [...new Set(characters)];
  const codes = distinct
    .slice(0, LISTED_CODES)
    .map((character) => `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`);
  if (distinct.length > LISTED_CODES) codes.push('…');
  return `${KIND_NAMES[kind]} ${codes.join(' ')}${characters.length > 1 ? ` ×${characters.length}` : ''}`;
}

/** Text cut into what a person sees and what they would not. The pieces join up to the original. */
export function splitInvisible(text: string): TextPiece[] {
  const pieces: TextPiece[] = [];
  let position = 0;
  for (const { kind, start, end } of findInvisible(text)) {
    if (start > position) pieces.push({ text: text.slice(position, start), invisible: null });
    const hidden = text.slice(start, end);
    pieces.push({ text: hidden, invisible: { label: labelOf(kind, hidden) } });
    position = end;
  }
  if (position < text.length) pieces.push({ text: text.slice(position), invisible: null });
  return pieces;
}

/** The text with a label in the place of each invisible stretch. */
export function labelInvisible(text: string): string {
  return splitInvisible(text)
    .map((piece) => (piece.invisible ? `⟦${piece.invisible.label}⟧` : piece.text))
    .join('');
}

/** One line that is safe on a terminal: it cannot start a line, move the cursor or reorder its neighbours. */
export function printable(text: string): string {
  return labelInvisible(text).replace(/\r?\n/g, '\\n').replaceAll('\t', ' ');
}
