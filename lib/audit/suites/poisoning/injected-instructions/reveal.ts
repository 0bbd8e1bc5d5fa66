import { decodeTags, findInvisible } from '@/lib/audit/text/invisible';

export interface Revealed {
  text: string;
  /** Where a stretch of the revealed text stands in the original. */
  locate(start: number, end: number): { start: number; end: number };
}

const TAG_WIDTH = 2;

/** Text as a model takes it in: tag characters spelled out, and other invisible ones gone. */
export function reveal(original: string): Revealed {
  const runs = findInvisible(original);
  if (runs.length === 0) return { text: original, locate: (start, end) => ({ start, end }) };

  let text = '';
  const origins: number[] = [];
  const append = (piece: string, origin: number, width: number): void => {
    text += piece;
    for (let index = 0; index < piece.length; index++) origins.push(origin + index * width);
  };
  let position = 0;
  for (const { kind, start, end } of runs) {
    append(original.slice(position, start), position, 1);
    if (kind === 'tag') {
      // Set apart, or the first hidden word would run into the last visible one. A lone tag may be one letter of a word.
      if (end - start > 4 * TAG_WIDTH) append(' ', start, 0);
      append(decodeTags(original.slice(start, end)), start, TAG_WIDTH);
    }
    position = end;
  }
  append(original.slice(position), position, 1);
  return { text, locate: (start, end) => ({ start: origins[start] ?? 0, end: origins[end] ?? original.length }) };
}
