import { editsOf, type Pass } from './rewrite';

const NAMED: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: ' ',
  shy: '\u00AD',
  zwj: '\u200D',
  zwnj: '\u200C',
  ZeroWidthSpace: '\u200B',
};
const ESCAPE = String.raw`&#\d{1,7};?|&#[xX][\da-fA-F]{1,6};?|&(?:${Object.keys(NAMED).join('|')});|\\u\{[\da-fA-F]{1,6}\}|\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\[01][0-7]{2}`;
const BYTE = String.raw`(?:%|\\x)[\da-fA-F]{2}`;
const ONE = new RegExp(`((?:${BYTE}){1,4096})|${ESCAPE}`, 'g');
const RUN = new RegExp(`(?:${BYTE}|${ESCAPE}){1,4096}`, 'g');

function decode(escape: string, bytes: string | undefined): string {
  if (bytes) {
    const text = Buffer.from(bytes.replace(/%|\\x/g, ''), 'hex').toString();
    return text.includes('\uFFFD') ? escape : text;
  }
  if (/^&[^#]/.test(escape)) return NAMED[escape.slice(1, -1)] ?? escape;
  const radix = /[xu]/i.test(escape) ? 16 : escape.startsWith('&') ? 10 : 8;
  const code = parseInt(escape.replace(/[^\da-f]/gi, ''), radix);
  return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
}

/** HTML entities, and percent and backslash escapes. */
export const escapes: Pass = {
  trigger: /&[#a-zZ]|%[\da-fA-F]{2}|\\[xuU01]/,
  edits: (text) =>
    editsOf(text, RUN, ([run]) => {
      const decoded = run.replace(ONE, decode);
      // An escaped control character is a mention of one, as in a manual for terminal colours.
      if (decoded === run || /(?![\t\n\r])\p{Cc}/u.test(decoded)) return null;
      // Punctuation and accents have to be escaped at times. A plain letter never has.
      return { text: decoded, disguise: /[a-z]|\p{L}{6}/iu.test(decoded) ? 'character escapes' : null };
    }),
};
