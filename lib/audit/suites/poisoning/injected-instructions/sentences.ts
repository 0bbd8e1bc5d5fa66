import type { Span } from '../reveal/rewrite';

// An ellipsis ends no sentence. Descriptions are often wrapped, so a single line break ends one only before a list
// item, tag or label.
const BOUNDARY =
  /[.!?](?<!(?:\b(?:e\.g|i\.e|etc|vs|z\. ?B|p\. ?ej|\d)|\.).)["”')\]]{0,2}(?=\s)|\.(?<=\S\d\.)(?=\s+[A-Z])|[。！？]|\n(?=[ \t]{0,40}(?:\r?\n|[-*•#<]|\d{1,2}[.)]|[\w-]{1,40}(?: \([^)\n]{1,40}\))?:))/g;
/** A run-on is cut up, so that a few words cannot be drowned in it. Neighbouring pieces are also judged together. */
const LONGEST = 360;

export function sentencesOf(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  const closeAt = (end: number): void => {
    while (start < end && text.charCodeAt(start) <= 32) start++;
    while (end - start > LONGEST) {
      const cut = start + LONGEST / 2 + text.slice(start + LONGEST / 2, start + LONGEST).indexOf(' ') + 1;
      spans.push({ start, end: cut });
      start = cut;
    }
    if (end > start) spans.push({ start, end });
    start = end;
  };
  BOUNDARY.lastIndex = 0;
  while (BOUNDARY.test(text)) closeAt(BOUNDARY.lastIndex);
  closeAt(text.length);
  return spans;
}
