'use client';

import { useSyncExternalStore, type ReactNode } from 'react';
import { cn } from './cn';
import { formatRelative } from './format';

const TICK_MS = 15_000;

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}
const currentTick = (): number => Math.ceil(Date.now() / TICK_MS) * TICK_MS;

export function Time({
  value,
  format = 'relative',
  className,
}: {
  value: string | Date;
  format?: 'relative' | 'local' | 'date';
  className?: string;
}): ReactNode {
  // The server knows neither the reader's clock nor their zone, so it renders the UTC date.
  const now = useSyncExternalStore(subscribe, currentTick, () => null);
  const date = new Date(value);
  if (Number.isNaN(date.getTime())) return '—';
  const iso = date.toISOString();
  let text = iso.slice(0, 10);
  if (now !== null)
    text =
      format === 'relative'
        ? formatRelative(date.getTime(), now)
        : date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: format === 'local' ? 'short' : undefined });
  return (
    <time
      dateTime={iso}
      title={`${iso.slice(0, 19).replace('T', ' ')} UTC`}
      className={cn('whitespace-nowrap', className)}
    >
      {text}
    </time>
  );
}
