'use client';

import { useMemo, useState, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { diffParts } from './diff-parts';
import { DiffText, foldParts } from './diff-text';
import { CONTAINED } from './revealed';
import { ShowAll } from './show-all';

const CONTEXT = 240;

export function WordDiff({ before, after }: { before: string | null; after: string | null }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const { parts, coarse } = useMemo(() => diffParts(before ?? '', after ?? ''), [before, after]);
  const folded = foldParts(parts, CONTEXT);
  const cut = folded.some((part, index) => part.text !== parts[index]?.text);
  const sides = [
    { label: 'Approved', text: before, without: 'added' },
    { label: 'Current', text: after, without: 'removed' },
  ];
  return (
    <div className="min-w-0 overflow-hidden rounded-md border bg-surface">
      <div className="grid grid-cols-1 max-sm:divide-y sm:grid-cols-2 sm:divide-x">
        {sides.map(({ label, text, without }) => (
          <div key={without}>
            <div className="border-b bg-canvas px-3 py-1.5 text-xs font-medium text-muted">{label}</div>
            <div className={cn(CONTAINED, 'px-3 py-2 font-mono text-xs/5')}>
              {text ? (
                <DiffText parts={(expanded ? parts : folded).filter((part) => part.kind !== without)} />
              ) : (
                <span className="font-sans text-muted italic">{text === null ? 'Not present' : 'Empty'}</span>
              )}
            </div>
          </div>
        ))}
      </div>
      {(cut || coarse) && (
        <div className="border-t px-3 py-1.5 text-xs text-muted">
          {coarse && 'Too much changed to mark word by word.'}
          {cut && (
            <ShowAll
              expanded={expanded}
              length={Math.max(before?.length ?? 0, after?.length ?? 0)}
              onToggle={() => setExpanded(!expanded)}
            />
          )}
        </div>
      )}
    </div>
  );
}
