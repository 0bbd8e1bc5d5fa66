'use client';

import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { countOf } from '@/components/ui/format';
import { useHotkey } from '@/components/ui/use-hotkey';

export interface Selection<Row> {
  rows: Row[];
  selected: string[];
  onChange: (ids: string[]) => void;
}

/** Only rows on show count as selected, so an action never reaches one that a filter or a page has hidden. */
export function useSelection<Row extends { id: string }>(shown: Row[] = []): Selection<Row> {
  const [ids, onChange] = useState<string[]>([]);
  const rows = shown.filter(({ id }) => ids.includes(id));
  return { rows, selected: rows.map(({ id }) => id), onChange };
}

export function SelectionBar({
  selection: { selected, onChange },
  noun,
  children,
}: {
  selection: Selection<unknown>;
  noun: string;
  children: ReactNode;
}): ReactNode {
  useHotkey('Escape', () => onChange([]), selected.length > 0);
  if (selected.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Selection"
      className="floating sticky bottom-4 z-10 mx-auto flex w-fit max-w-full flex-wrap items-center gap-2 py-2 pr-2 pl-4"
    >
      <span className="mr-2 text-[13px] font-medium">{countOf(selected.length, noun)} selected on this page</span>
      {children}
      <Button variant="ghost" onClick={() => onChange([])}>
        Clear
      </Button>
    </div>
  );
}
