import { diffWordsWithSpace } from 'diff';
import type { Change } from '@/lib/audit/model/change';

export interface DiffPiece {
  text: string;
  side: 'both' | 'before' | 'after';
}

/** Past this many edits a diff is slow, and no easier to read than the two texts. */
const MAX_EDITS = 200;

export function wordDiff({ before, after }: Pick<Change, 'before' | 'after'>): DiffPiece[] {
  const parts = diffWordsWithSpace(before ?? '', after ?? '', { maxEditLength: MAX_EDITS });
  const pieces: DiffPiece[] = parts?.map(({ value, added, removed }) => ({
    text: value,
    side: added ? 'after' : removed ? 'before' : 'both',
  })) ?? [
    { text: before ?? '', side: 'before' },
    { text: after ?? '', side: 'after' },
  ];
  return pieces.filter(({ text }) => text !== '');
}
