'use client';

import { ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { SeverityBadge } from '@/components/status/severity-badge';
import { cn } from '@/components/ui/cn';
import type { Change } from '@/lib/audit/model/change';
import { atLeast } from '@/lib/audit/model/severity';
import { diffParts } from './diff-parts';
import { DiffText, foldParts } from './diff-text';
import { CONTAINED } from './revealed';
import { ServerText } from './server-text';
import { WordDiff } from './word-diff';

const PREVIEW_CONTEXT = 24;
const PREVIEW_LIMIT = 4000;

function Preview({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(() => foldParts(diffParts(before, after).parts, PREVIEW_CONTEXT), [before, after]);
  return (
    <span className={cn(CONTAINED, 'line-clamp-2 whitespace-normal [&_del+ins]:ml-1')}>
      <DiffText parts={parts} />
    </span>
  );
}

export function ChangeRow({ change, startsOpen }: { change: Change; startsOpen: boolean }): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const { area, severity, tool, summary, before, after } = change;
  const previewed =
    !open &&
    area === 'description' &&
    !atLeast(severity, 'medium') &&
    before &&
    after &&
    before.length + after.length < PREVIEW_LIMIT;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-center gap-x-2 gap-y-1 px-3 py-1.5 text-left text-[13px] -outline-offset-2 hover:bg-subtle/70 max-sm:flex-wrap"
      >
        <ChevronRight
          aria-hidden
          className={cn('size-3.5 shrink-0 text-muted transition-transform', open && 'rotate-90')}
        />
        <span className="flex w-16 shrink-0">
          <SeverityBadge severity={severity} />
        </span>
        <ServerText
          truncate
          mono={tool !== null}
          text={tool ?? area.replace('-', ' ')}
          className="w-44 shrink-0 font-medium"
        />
        <span className="min-w-0 grow basis-full text-muted sm:basis-0">
          {previewed ? (
            <Preview before={before} after={after} />
          ) : (
            <ServerText truncate text={summary} className={cn(open && 'line-clamp-none text-fg')} />
          )}
        </span>
      </button>
      {open && (before !== null || after !== null) && (
        <div className="px-3 pt-1 pb-3">
          <WordDiff before={before} after={after} />
        </div>
      )}
    </li>
  );
}
