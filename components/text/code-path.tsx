import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import type { CodePlace } from '@/lib/audit/model/code-place';
import { ServerText } from './server-text';

export function placeText({ file, line, column }: CodePlace): string {
  // A minified file is one line, so there the column is what finds the place.
  return `${file}:${line}${column && column > 200 ? `:${column}` : ''}`;
}

/** Places in a server's files. With `flow`, they are the numbered steps from an argument to a sink. */
export function CodePath({ places, flow = false }: { places: readonly CodePlace[]; flow?: boolean }): ReactNode {
  const numbered = flow && places.length > 1;
  return (
    <ol aria-label={numbered ? 'Path from argument to sink' : 'Places in its files'} className="min-w-0">
      {places.map((place, index) => {
        const last = index === places.length - 1;
        const sink = numbered && last;
        return (
          <li key={index} className="flex gap-3">
            {numbered && (
              <div aria-hidden className="flex flex-col items-center">
                <span
                  className={cn(
                    'flex size-5 shrink-0 items-center justify-center rounded-full border text-[11px] font-medium',
                    sink ? 'border-danger bg-danger text-on-accent' : 'bg-subtle text-muted',
                  )}
                >
                  {index + 1}
                </span>
                {!last && <span className="w-px flex-1 bg-line-strong" />}
              </div>
            )}
            <div className={cn('min-w-0 flex-1 space-y-1.5', !last && 'pb-3')}>
              <div className="flex flex-wrap items-center gap-x-2.5 gap-y-0.5 text-xs/5">
                {sink && <Badge tone="danger">Sink</Badge>}
                {place.note && <ServerText text={place.note} limit={200} className="font-medium" />}
                <ServerText mono text={placeText(place)} limit={200} className="text-muted" />
              </div>
              {place.text && (
                <div
                  className={cn(
                    'rounded-md border px-3 py-1.5',
                    sink ? 'border-danger/20 bg-danger-soft' : 'bg-canvas',
                  )}
                >
                  <ServerText text={place.text} limit={300} className="block font-mono text-xs/5" />
                </div>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
