export const ONLY_INVENTED = 'The model quoted only text that is not in the items that it named.';

/** Less than this points at nothing in particular. */
const MIN_CHARACTERS = 4;

/** Where a text says what was quoted. Spacing may differ, since models reflow lines; nothing else may. */
export function findQuote(text: string, quote: string): { start: number; end: number } | null {
  const wanted = quote.replace(/\s/g, '');
  const at = wanted.length < MIN_CHARACTERS ? -1 : text.replace(/\s/g, '').indexOf(wanted);
  if (at < 0) return null;
  let [start, end] = [0, 0];
  for (let seen = 0; seen < at + wanted.length; end++) {
    if (/\s/.test(text.charAt(end))) continue;
    if (seen++ === at) start = end;
  }
  return { start, end };
}
