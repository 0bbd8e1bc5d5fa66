import type { ReactNode } from 'react';
import { cn } from './cn';

export function Logo({ className }: { className?: string }): ReactNode {
  return (
    <span className={cn('inline-flex items-center gap-2 text-[15px] font-semibold tracking-tight', className)}>
      <svg viewBox="0 0 32 32" aria-hidden className="size-[1.6em] shrink-0">
        <rect width="32" height="32" rx="7" className="fill-accent" />
        <path className="fill-on-accent" d="M7 8h4v3h3V8h4v3h3V8h4v16h-5.5v-5a3.5 3.5 0 0 0-7 0v5H7z" />
      </svg>
      <span>Gatehouse</span>
    </span>
  );
}
