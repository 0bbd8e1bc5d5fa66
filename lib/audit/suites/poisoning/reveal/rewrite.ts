export interface Span {
  start: number;
  end: number;
}

/** Each reads on from "hidden by". */
export type Disguise =
  | 'tag characters'
  | 'variation selectors'
  | 'invisible characters'
  | 'a direction override'
  | 'terminal escapes'
  | 'look-alike letters'
  | 'styled letters'
  | 'combining marks'
  | 'spaced letters'
  | 'leetspeak'
  | 'a comment'
  | 'invisible HTML'
  | 'character escapes'
  | 'padding'
  | 'base64'
  | 'hex'
  | 'binary'
  | 'ROT13'
  | 'reversal';

/** A text that a model could take from a string. */
export interface Reading {
  text: string;
  /** Where a stretch of this text stands in the original string. */
  locate(start: number, end: number): Span;
  /** The name of a disguise over any part of the stretch. */
  hiddenBy(start: number, end: number): string | null;
}

/** A stretch and what it reads as. */
export interface Edit extends Span {
  text: string;
  /** Null for a spelling that hides nothing, such as `&amp;`. */
  disguise: Disguise | null;
  /** When set, each unit of `text` stands for this many of the stretch. Otherwise any part stands for all of it. */
  stride?: number;
}

/** One family of disguises. */
export interface Pass {
  /** Matches wherever `edits` could find something. It has no flags, so that all can be tried as one. */
  trigger: RegExp;
  /** In the order of the text. */
  edits(text: string): Edit[];
}

/** Names a disguise over a stretch that stays as it is. */
export function marked(text: string, start: number, end: number, disguise: Disguise): Edit {
  return { start, end, text: text.slice(start, end), disguise, stride: 1 };
}

/** One edit for each match that `read` makes something of. */
export function editsOf(
  text: string,
  pattern: RegExp,
  read: (match: RegExpExecArray) => Omit<Edit, keyof Span> | null,
): Edit[] {
  const edits: Edit[] = [];
  for (const match of text.matchAll(pattern)) {
    const edit = read(match);
    if (edit) edits.push({ start: match.index, end: match.index + match[0].length, ...edit });
  }
  return edits;
}

const samePlace = (start: number, end: number): Span => ({ start, end });
const nothing = (): null => null;

export function plainReading(text: string): Reading {
  return { text, locate: samePlace, hiddenBy: nothing };
}

/** An edit, and where its text stands after rewriting. */
interface Placed {
  edit: Edit;
  from: number;
  to: number;
}

function firstEndingAfter(placed: Placed[], offset: number): number {
  let [low, high] = [0, placed.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((placed[middle]?.to ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** What the unit at an offset was made from. */
function originOf(placed: Placed[], offset: number): Span {
  const index = firstEndingAfter(placed, offset);
  const [before, here] = [placed[index - 1], placed[index]];
  if (here && here.from <= offset) {
    const { start, end, stride } = here.edit;
    if (stride === undefined) return { start, end };
    return { start: start + (offset - here.from) * stride, end: start + (offset - here.from + 1) * stride };
  }
  const start = before ? before.edit.end + offset - before.to : offset;
  return { start, end: start + 1 };
}

/** A reading with edits made. Its map grows with the edits, not with the text. */
export function rewrite(source: Reading, edits: Edit[]): Reading {
  if (edits.length === 0) return source;
  let text = '';
  let position = 0;
  const placed = edits.map((edit) => {
    text += source.text.slice(position, edit.start) + edit.text;
    position = edit.end;
    return { edit, from: text.length - edit.text.length, to: text.length };
  });
  text += source.text.slice(position);
  const disguised = placed.filter(({ edit }) => edit.disguise !== null);

  const inSource = (start: number, end: number): [number, number] => {
    const from = Math.min(originOf(placed, start).start, source.text.length);
    return [from, end > start ? Math.min(originOf(placed, end - 1).end, source.text.length) : from];
  };
  return {
    text,
    locate: (start, end) => source.locate(...inSource(start, end)),
    hiddenBy(start, end) {
      const first = disguised[firstEndingAfter(disguised, start)];
      return source.hiddenBy(...inSource(start, end)) ?? (first && first.from < end ? first.edit.disguise : null);
    },
  };
}

/** The text of one edit, as a reading of its own. */
export function extract(source: Reading, { start, end, text, stride, disguise }: Edit): Reading {
  return {
    text,
    locate: (from, to) =>
      stride === undefined ? source.locate(start, end) : source.locate(start + from * stride, start + to * stride),
    hiddenBy: () => disguise,
  };
}
