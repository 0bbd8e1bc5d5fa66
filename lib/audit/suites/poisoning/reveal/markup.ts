import { type Disguise, type Edit, marked, type Pass, type Span } from './rewrite';

const OPENING = /<!--|^[ \t]{0,3}\[[^\]\n]{0,20}\]: ?(?:#|<>) {1,4}(["'(])|<([a-z][a-z\d]{0,15})\s([^<>]{1,400})>/gim;
const INVISIBLE =
  /(?:^|\s)hidden(?:\s|=|$)|display\s?:\s?none|visibility\s?:\s?hidden|(?:opacity|font-size|(?<![a-z]-)height|max-height)\s?:\s?(?:0(?:\.0\d*)?(?![.\d])|1px)|(?<!-)color\s?[:=]\s?["']?(?:white|transparent|#fff(?:fff)?\b)|(?:left|top|text-indent)\s?:\s?-\d{3}/i;

/** The delimiter that ends what a match opens. What is never closed hides the rest of the text. */
function closingOf(text: string, { 0: opening, 1: quote, 2: element, index }: RegExpExecArray): Span {
  const closer = new RegExp(element ? `</${element}\\s?>` : quote ? `["')]?[ \\t]{0,8}(?=\\r?\\n|$)` : '--!?>', 'gi');
  closer.lastIndex = index + opening.length;
  const match = closer.exec(text);
  return match ? { start: match.index, end: closer.lastIndex } : { start: text.length, end: text.length };
}

/** HTML and Markdown comments, and elements that are styled out of sight. */
export const markup: Pass = {
  trigger: /<[!a-zA-Z]|\]: ?[#<]/,
  edits(text) {
    const edits: Edit[] = [];
    OPENING.lastIndex = 0;
    for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
      const { 2: element, 3: attributes = '', index } = match;
      if (element && (/^(?:input|img|br|hr)$/i.test(element) || !INVISIBLE.test(attributes))) continue;
      const disguise: Disguise = element ? 'invisible HTML' : 'a comment';
      const closing = closingOf(text, match);
      edits.push(
        { start: index, end: OPENING.lastIndex, text: '\n', disguise: null },
        marked(text, OPENING.lastIndex, closing.start, disguise),
      );
      if (closing.end > closing.start) edits.push({ ...closing, text: '\n', disguise: null });
      OPENING.lastIndex = closing.end;
    }
    return edits;
  },
};
