'use client';

import { useState, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { headOf } from './excerpt';
import { CONTAINED, Revealed } from './revealed';
import { ShowAll } from './show-all';

interface ServerTextProps {
  text: string;
  mono?: boolean;
  /** One line that ends in an ellipsis and holds no button, for cells and links. */
  truncate?: boolean;
  /** Characters shown before "Show all". */
  limit?: number;
  className?: string;
}

export function ServerText({ text, mono, truncate, limit = 800, className }: ServerTextProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const head = headOf(text, limit);
  const cut = head.length < text.length;
  return (
    <span
      className={cn(
        CONTAINED,
        'max-w-full',
        truncate ? 'line-clamp-1 whitespace-normal' : 'inline-block [baseline-source:first]',
        mono && 'font-mono text-[0.93em]',
        className,
      )}
    >
      <Revealed text={expanded ? text : head} />
      {cut && !expanded && '…'}
      {cut && !truncate && <ShowAll expanded={expanded} length={text.length} onToggle={() => setExpanded(!expanded)} />}
    </span>
  );
}
