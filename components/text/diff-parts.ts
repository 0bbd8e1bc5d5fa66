import { diffArrays } from 'diff';

export interface DiffPart {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

// Work is bounded by counts, not by a timer, so the server and the browser reach the same result.
const MAX_EDITS = 500;
const MAX_TOKENS = 20_000;

// A run of invisible characters stays one token, so that what it spells is revealed whole.
const TOKEN = /\p{Default_Ignorable_Code_Point}+|[\p{L}\p{N}\p{M}_]+|\s+|[^]/gu;

function diffTokens(before: string[], after: string[]): DiffPart[] | undefined {
  if (before.length + after.length > MAX_TOKENS) return undefined;
  return diffArrays(before, after, { maxEditLength: MAX_EDITS })?.map(({ added, removed, value }) => ({
    kind: added ? 'added' : removed ? 'removed' : 'same',
    text: value.join(''),
  }));
}

/** Word by word. Past the bounds, all that lies between the first and last difference is one change. */
export function diffParts(before: string, after: string): { parts: DiffPart[]; coarse: boolean } {
  const old = before.match(TOKEN) ?? [];
  const current = after.match(TOKEN) ?? [];
  const shorter = Math.min(old.length, current.length);
  let head = 0;
  while (head < shorter && old[head] === current[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === current.at(-1 - tail)) tail++;
  const removed = old.slice(head, old.length - tail);
  const added = current.slice(head, current.length - tail);
  const fine = diffTokens(removed, added);
  const middle: DiffPart[] = fine ?? [
    { kind: 'removed', text: removed.join('') },
    { kind: 'added', text: added.join('') },
  ];
  const parts: DiffPart[] = [
    { kind: 'same', text: old.slice(0, head).join('') },
    ...middle,
    { kind: 'same', text: old.slice(old.length - tail).join('') },
  ];
  return { parts: parts.filter((part) => part.text), coarse: !fine && removed.length > 0 && added.length > 0 };
}
