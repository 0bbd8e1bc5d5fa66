import type { ReactNode } from 'react';
import { cn } from './cn';

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <span aria-hidden aria-busy className={cn('block h-4 animate-pulse rounded-md bg-line/70', className)} />;
}
