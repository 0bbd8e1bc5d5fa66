'use client';

import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { cn } from './cn';

/** Renders its body only while open, so that long lists of them stay light. */
export function Disclosure({
  summary,
  defaultOpen = false,
  className,
  children,
}: {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <details
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
      className={cn('text-[13px]', className)}
    >
      <summary className="flex cursor-pointer list-none items-start gap-2 rounded">
        <ChevronRight aria-hidden className={cn('mt-0.5 size-4 shrink-0 text-muted', open && 'rotate-90')} />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-1">{summary}</span>
      </summary>
      {open && <div className="mt-3 space-y-3 sm:pl-6">{children}</div>}
    </details>
  );
}
