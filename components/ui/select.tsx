'use client';

import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';

export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return (
    <span className={cn('relative block', className)}>
      <select {...useFieldControl()} {...props} className="form-control h-8 appearance-none truncate pr-8" />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </span>
  );
}

/** An option for each value, under its label. */
export function Options({ of }: { of: Record<string, string> }): ReactNode {
  return Object.entries(of).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}
