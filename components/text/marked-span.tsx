'use client';

import { useState, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { headOf, safeOffset, tailOf } from './excerpt';
import { CONTAINED, Revealed } from './revealed';
import { ShowAll } from './show-all';

const CONTEXT = 240;
const MARKED = 1200;

/** Long text collapses around the mark, so the mark is always in view. */
export function MarkedSpan({
  text,
  start,
  end,
  className,
}: {
  text: string;
  start: number;
  end: number;
  className?: string;
}): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const from = safeOffset(text, start);
  const to = Math.max(from, safeOffset(text, end));
  const whole = { before: text.slice(0, from), marked: text.slice(from, to), after: text.slice(to) };
  const short = {
    before: tailOf(whole.before, CONTEXT),
    marked: headOf(whole.marked, MARKED),
    after: headOf(whole.after, CONTEXT),
  };
  const shown = expanded ? whole : short;
  const cut = short.before.length + short.marked.length + short.after.length < text.length;
  return (
    <div className={cn(CONTAINED, className)}>
      {shown.before !== whole.before && '…'}
      <Revealed text={shown.before} />
      {shown.marked && (
        <mark className="rounded-xs bg-danger/15 text-fg underline decoration-danger decoration-2 underline-offset-3">
          <Revealed text={shown.marked} />
          {shown.marked !== whole.marked && '…'}
        </mark>
      )}
      <Revealed text={shown.after} />
      {shown.after !== whole.after && '…'}
      {cut && <ShowAll expanded={expanded} length={text.length} onToggle={() => setExpanded(!expanded)} />}
    </div>
  );
}
