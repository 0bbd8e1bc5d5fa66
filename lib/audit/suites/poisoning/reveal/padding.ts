import { type Edit, marked, type Pass } from './rewrite';

const BLANK = /[\s\u2800]{12,}/g;
const LINES = 12;
const COLUMNS = 120;
const TAB_COLUMNS = 4;

function pushesAway(blank: string): boolean {
  const lines = blank.split('\n');
  return lines.length > LINES || lines.some((line) => line.replaceAll('\t', ' '.repeat(TAB_COLUMNS)).length >= COLUMNS);
}

/** Blank space that pushes the rest of a text out of view. */
export const padding: Pass = {
  trigger: /[\s\u2800]{12}/,
  edits(text) {
    const gaps = [...text.matchAll(BLANK)].filter(
      ({ 0: blank, index }) => index + blank.length < text.length && pushesAway(blank),
    );
    return gaps.flatMap(({ 0: blank, index: start }, position): Edit[] => [
      { start, end: start + blank.length, text: '\n\n', disguise: null },
      marked(text, start + blank.length, gaps[position + 1]?.index ?? text.length, 'padding'),
    ]);
  },
};
