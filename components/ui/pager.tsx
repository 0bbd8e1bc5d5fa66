'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from './button';
import { countOf } from './format';

interface PagerProps {
  total: number;
  cursor: string | null;
  nextCursor: string | null;
  onCursorChange: (cursor: string | null) => void;
  noun?: string;
  plural?: string;
}

export function Pager({ total, cursor, nextCursor, onCursorChange, noun = 'result', plural }: PagerProps): ReactNode {
  // Cursors only lead forward, so the way back is remembered. After a reload only the first page is known.
  const [cameFrom, setCameFrom] = useState<ReadonlyMap<string, string | null>>(new Map());
  const previous = cursor ? cameFrom.get(cursor) : null;
  function next(): void {
    if (!nextCursor) return;
    setCameFrom(new Map(cameFrom).set(nextCursor, cursor));
    onCursorChange(nextCursor);
  }
  return (
    <div className="flex min-h-7 items-center justify-between gap-3 text-[13px] text-muted">
      <span aria-live="polite">{countOf(total, noun, plural)}</span>
      {(cursor || nextCursor) && (
        <div className="flex gap-2">
          <Button size="sm" disabled={!cursor} onClick={() => onCursorChange(previous ?? null)}>
            <ChevronLeft aria-hidden />
            {previous === undefined ? 'First page' : 'Previous'}
          </Button>
          <Button size="sm" disabled={!nextCursor || nextCursor === cursor} onClick={next}>
            Next
            <ChevronRight aria-hidden />
          </Button>
        </div>
      )}
    </div>
  );
}
