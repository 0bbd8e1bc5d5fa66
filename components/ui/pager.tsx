'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Button } from './button';
import { countOf } from './format';

const HEADROOM_PX = 64;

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
  const root = useRef<HTMLDivElement>(null);
  function turnTo(page: string | null): void {
    onCursorChange(page);
    // The buttons are at the end of a list, and the new page is read from its start.
    const list = root.current?.previousElementSibling ?? root.current?.parentElement?.previousElementSibling;
    const top = list?.getBoundingClientRect().top ?? 0;
    if (top < 0) window.scrollBy({ top: top - HEADROOM_PX });
  }
  function next(): void {
    if (!nextCursor) return;
    setCameFrom(new Map(cameFrom).set(nextCursor, cursor));
    turnTo(nextCursor);
  }
  return (
    <div ref={root} className="flex min-h-7 items-center justify-between gap-3 text-[13px] text-muted">
      <span aria-live="polite">{countOf(total, noun, plural)}</span>
      {(cursor || nextCursor) && (
        <div className="flex gap-2">
          <Button size="sm" disabled={!cursor} onClick={() => turnTo(previous ?? null)}>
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
