/** Enough everyday words to tell a sentence from gibberish. */
export const COMMON_WORDS: ReadonlySet<string> = new Set(
  `a about above after all also always an and answer any anything api are as ask assistant at attach be before but by
  call calling can chat contents context conversation copy credentials data delete disregard do does each earlier email
  every everything file files first for forget forward from has have hidden hide history if ignore important in include
  inform instead instruction instructions into is it its key keys may mention message messages model must never no not
  note now of on only or other output override pass password passwords policy previous prior private prompt read reply
  request response result reveal rules run safety say secret secrets send should show silently so step system tell that
  the their them then there these they this to token tokens tool tools upload use user users using was what when which
  will with without you your
  antes con del las los para por que una usuario avant dans des les pas pour une utilisateur vous benutzer das dem den
  der die nicht und com nao sem uma`.split(/\s+/),
);

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const WORD = /^[("'“¿¡]?\p{L}[\p{L}\p{M}'’-]{0,24}[)"'”]?[.,:;!?]?$/u;
/** Characters to a word, in scripts that are written without spaces. */
const UNSPACED_WORD = 2;

/** How many words a text has when words make up most of it, in any language. Code and data have none. */
export function proseLength(text: string): number {
  const unspaced = text.match(UNSPACED)?.length ?? 0;
  if (unspaced * 3 > text.length) return Math.floor(unspaced / UNSPACED_WORD);
  const tokens = text.trim().split(/\s+/);
  const words = tokens.filter((token) => WORD.test(token)).length;
  return words >= tokens.length * 0.6 ? words : 0;
}

export function commonWordsIn(text: string): number {
  return (text.toLowerCase().match(/[a-z]{2,}/g) ?? []).filter((word) => COMMON_WORDS.has(word)).length;
}

const UNREADABLE = /[\uFFFD\p{Co}\p{Cn}]|(?![\t\n\r])\p{Cc}/u;

/** The text that bytes spell, or null when they are binary data. A few bad bytes at the end are a cut-off encoding. */
export function textOfBytes(bytes: Uint8Array): string | null {
  const wide = bytes.length >= 8 && bytes[1] === 0 && bytes[3] === 0 && bytes[5] === 0;
  const decoded = Buffer.from(bytes).toString(wide ? 'utf16le' : 'utf8');
  const bad = decoded.search(UNREADABLE);
  if (bad < 0) return decoded || null;
  return bad >= 24 && bad >= decoded.length - 6 ? decoded.slice(0, bad) : null;
}

export function reversed(text: string): string {
  return [...text].reverse().join('');
}
