import { editsOf, type Pass } from './rewrite';
import { NOT_PLAIN_ASCII } from './unseen';

const SMALL_CAPITALS = 'ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ';
/** Full-width, mathematical, letterlike, enclosed and raised letters, and small capitals. */
const LETTER = String.raw`[Ａ-Ｚａ-ｚ\u{1D400}-\u{1D6A3}ℂℊ-ℎℐ-ℓℕℙ-ℝℤℨℬℭℯ-ℱℳℴ⒜-ⓩ\u{1F130}-\u{1F149}\u{1F150}-\u{1F169}\u{1F170}-\u{1F189}ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ${SMALL_CAPITALS.replace('x', '')}]`;
const BETWEEN = String.raw`[！-＠［-｀｛-～\u3000\u{1D7CE}-\u{1D7FF} -@_~]`;
const STYLED = new RegExp(`${LETTER}(?:${BETWEEN}{0,4}${LETTER}){0,2000}`, 'gu');
const CJK = /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]/u;

function unstyled(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  // White-on-black letters have no decomposition.
  if (code >= 0x1f150 && code <= 0x1f189) return String.fromCharCode(65 + ((code - 0x1f150) % 32));
  const small = SMALL_CAPITALS.indexOf(character);
  if (small >= 0) return String.fromCharCode(97 + small);
  return character.normalize('NFKC').replace(/^\((.)\)$/, '$1');
}

export const styled: Pass = {
  trigger: NOT_PLAIN_ASCII,
  edits: (text) =>
    editsOf(text, STYLED, ({ 0: run, index }) => {
      const plain = Array.from(run, unstyled).join('');
      const [before, after] = [text[index - 1] ?? '', text[index + run.length] ?? ''];
      const inWord = /[a-z]/i.test(before + after) && /^[Ａ-ｚ\u{1D400}-\u{1D6A3}]/u.test(run);
      // A variable in a formula, a phonetic sign, or an acronym as Japanese writes it.
      if (!inWord && (!/[a-z]{3}/i.test(plain) || (CJK.test(before + after) && !plain.includes(' ')))) return null;
      return { text: plain, disguise: 'styled letters', stride: plain.length === run.length ? 1 : undefined };
    }),
};

const MARK = String.raw`[\u0300-\u036F\u0489\u1AB0-\u1AFF\u1DC0-\u1DFF\u20D0-\u20E2]`;
const MARKS = new RegExp(MARK, 'g');
/** Vietnamese puts two marks on a letter, and marks on two letters in a row. No spelling goes further. */
const STACKED = new RegExp(`${MARK}{3}|(?:[a-z]${MARK}{1,2}){4}|[a-z][\\u0332-\\u0338]`, 'i');
const MARKED_WORD = new RegExp(`[!-~]?(?:${MARK}+[!-~]?){1,2000}`, 'g');

export const stackedMarks: Pass = {
  trigger: new RegExp(MARK),
  edits: (text) =>
    STACKED.test(text)
      ? editsOf(text, MARKED_WORD, ([word]) => ({ text: word.replace(MARKS, ''), disguise: 'combining marks' }))
      : [],
};
