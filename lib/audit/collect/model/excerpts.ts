import type { Catalogue } from '@/lib/audit/model/snapshot';
import { readableTexts } from '@/lib/audit/suites/poisoning/locate';
import { itemsOf, passagesOf } from '@/lib/audit/suites/poisoning/strings';
import { characterStart } from '@/lib/audit/text/shorten';

/** The strings of one item, or a part of them where the item is large. */
export interface Excerpt {
  subject: string;
  label: string;
  texts: string[];
}

const MAX_TEXT = 6000;
/** So that a sentence on a cut is whole on one side of it. */
const OVERLAP = 500;
const MAX_BATCH = 12_000;
const MAX_EXCERPTS_IN_BATCH = 25;

export function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let start = 0; ; start += MAX_TEXT - OVERLAP) {
    pieces.push(text.slice(characterStart(text, start), characterStart(text, start + MAX_TEXT)));
    if (start + MAX_TEXT >= text.length) return pieces;
  }
}

/** Neighbours in groups of at most `maxSize` characters; a member larger than that stands alone. */
function packed<Member>(members: Member[], maxSize: number, maxCount = Infinity): Member[][] {
  const groups: Member[][] = [];
  let size = 0;
  for (const member of members) {
    const last = groups.at(-1);
    size += sizeOf(member);
    if (last && size <= maxSize && last.length < maxCount) last.push(member);
    else {
      groups.push([member]);
      size = sizeOf(member);
    }
  }
  return groups;
}

export function excerptsOf(catalogue: Catalogue): Excerpt[] {
  return itemsOf(catalogue).flatMap(({ subject, label, values }) => {
    const strings = new Set(values.flatMap((value) => passagesOf(value)).map(({ text }) => text));
    const texts = [...strings].flatMap(readableTexts).filter((text) => text.trim() !== '');
    return packed(texts.flatMap(piecesOf), MAX_TEXT).map((some) => ({ subject, label, texts: some }));
  });
}

export function batchesOf(excerpts: Excerpt[]): Excerpt[][] {
  return packed(excerpts, MAX_BATCH, MAX_EXCERPTS_IN_BATCH);
}
