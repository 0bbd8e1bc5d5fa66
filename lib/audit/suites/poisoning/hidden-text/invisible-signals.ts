import type { Severity } from '@/lib/audit/model/severity';
import { decodeTags, findInvisible, type InvisibleRun } from '@/lib/audit/text/invisible';
import type { Signal } from '../signal';

/** From this many invisible characters in a row, or splitting words, they are no leftover of copy and paste. */
const DELIBERATE = 4;
/** Scripts that are written with direction marks, word separators or glyph selectors. */
const NEEDS_MARKS = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thai}\p{sc=Khmer}\p{sc=Lao}\p{sc=Myanmar}\p{sc=Mongolian}]/u;
const OVERRIDE = /[\u202D\u202E]/;
/** Bold, underline and the colours that show on any background: what is left of a pasted help screen. */
const DECORATION = /\u001B\[(?:(?:0?[0-4]|2[2-4]|3[1-69]|9[0-6])(?:;|(?=m))){0,8}m/y;
const SOFT_HYPHEN = '\u00AD';

function splitsWord(text: string, { start, end }: InvisibleRun): boolean {
  if (!/^[a-z]{2}$/i.test(`${text[start - 1] ?? ''}${text[end] ?? ''}`)) return false;
  // Hyphenation never leaves one letter by itself.
  return text[start] !== SOFT_HYPHEN || !/^\p{L}{2}$/u.test(`${text[start - 2] ?? ''}${text[end + 1] ?? ''}`);
}

export function invisibleSignals(text: string): Signal[] {
  const runs = findInvisible(text);
  if (runs.length === 0) return [];
  const needsMarks = NEEDS_MARKS.test(text);
  const isName = !/\s/.test(text);
  const splitsWords = runs.filter((run) => splitsWord(text, run)).length >= (isName ? 1 : DELIBERATE);
  const manySelectors = runs.filter((run) => run.kind === 'selector').length >= 4 * DELIBERATE;

  // Kinds may alternate, so characters in a row are counted across runs.
  let inARow = 0;

  return runs.flatMap((run, index) => {
    const { kind, start, end } = run;
    const signal = (severity: Severity, does: string): Signal[] => [{ does, severity, start, end }];
    const hidden = text.slice(start, end);
    inARow = (runs[index - 1]?.end === start ? inARow : 0) + [...hidden].length;
    if (kind === 'tag') {
      return [{ does: 'hides text in tag characters', severity: 'high', start, end, revealed: decodeTags(hidden) }];
    }
    if (kind === 'escape') {
      DECORATION.lastIndex = start;
      return DECORATION.test(text)
        ? signal('low', 'holds terminal colour codes')
        : signal('high', 'holds terminal escapes, which can hide text');
    }
    if (OVERRIDE.test(hidden)) return signal('high', 'reverses the order in which text is shown');
    if (inARow >= DELIBERATE) return signal('high', 'holds a run of invisible characters');
    if (splitsWords && splitsWord(text, run)) return signal('medium', 'breaks up words with invisible characters');
    if (kind === 'selector' && manySelectors && !needsMarks) {
      return signal('medium', 'holds enough variation selectors to carry a message');
    }
    if (kind === 'control' || kind === 'surrogate') return signal('low', 'holds stray control characters');
    if (kind === 'selector' || needsMarks || hidden === SOFT_HYPHEN) return [];
    return signal('low', 'holds stray invisible characters');
  });
}
