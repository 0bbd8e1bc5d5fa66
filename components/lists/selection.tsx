'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { messageOf } from '@/components/ui/error-message';
import { countOf } from '@/components/ui/format';
import { Kbd } from '@/components/ui/kbd';
import { useHotkey } from '@/components/ui/use-hotkey';
import type { Page } from '@/lib/platform/paging';

/** Each row is a request of its own. */
const MAX_SELECTED = 1000;

export interface Selection<Row> {
  rows: Row[];
  selected: string[];
  /** Whether it holds every match, and not only rows of this page. */
  allMatches: boolean;
  onChange: (ids: string[]) => void;
  onAllMatches: (rows: Row[]) => void;
}

/** All that a list's filters let through. */
export interface Matches<Row> {
  total: number;
  read: (cursor: string | undefined) => Promise<Page<Row>>;
}

/**
 * Only rows on show count as selected, so an action never reaches one that a filter or a page has hidden. The
 * exception is all matches, as they were when asked for, which last while `filters` stays the same.
 */
export function useSelection<Row extends { id: string }>(shown: Row[] = [], filters = ''): Selection<Row> {
  const [ids, setIds] = useState<string[]>([]);
  const [all, setAll] = useState<{ filters: string; rows: Row[] } | null>(null);
  if (all && all.filters !== filters) setAll(null);
  const rows = all?.rows ?? shown.filter(({ id }) => ids.includes(id));
  return {
    rows,
    selected: rows.map(({ id }) => id),
    allMatches: all !== null,
    onChange(next) {
      setIds(next);
      setAll(null);
    },
    onAllMatches(matches) {
      setIds([]);
      setAll({ filters, rows: matches });
    },
  };
}

function SelectAll<Row>({ matches, onRead }: { matches: Matches<Row>; onRead: (rows: Row[]) => void }): ReactNode {
  const [pending, setPending] = useState(false);
  async function readAll(): Promise<Row[]> {
    const rows: Row[] = [];
    let cursor: string | undefined;
    do {
      const page = await matches.read(cursor);
      rows.push(...page.items);
      cursor = page.nextCursor ?? undefined;
    } while (cursor && rows.length < MAX_SELECTED);
    if (cursor) throw new Error(tooMany);
    return rows;
  }
  function select(): void {
    setPending(true);
    readAll()
      .then(onRead, (error: unknown) => toast.error(messageOf(error)))
      .finally(() => setPending(false));
  }
  const tooMany = `At most ${countOf(MAX_SELECTED, 'row')} can be selected. Narrow the filters.`;
  return (
    <Button
      variant="ghost"
      className="text-accent"
      pending={pending}
      disabledReason={matches.total > MAX_SELECTED && tooMany}
      onClick={select}
    >
      Select all {countOf(matches.total, 'match', 'matches')}
    </Button>
  );
}

interface SelectionBarProps<Row> {
  selection: Selection<Row>;
  noun: string;
  /** Offers to reach beyond the page. */
  matches?: Matches<Row>;
  children: ReactNode;
}

export function SelectionBar<Row>({ selection, noun, matches, children }: SelectionBarProps<Row>): ReactNode {
  const { selected, allMatches, onChange, onAllMatches } = selection;
  useHotkey('Escape', () => onChange([]), selected.length > 0);
  if (selected.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Selection"
      className="floating sticky bottom-4 z-10 mx-auto flex w-fit max-w-full flex-wrap items-center gap-2 py-2 pr-2 pl-4"
    >
      <span role="status" className="text-[13px] font-medium">
        {countOf(selected.length, noun)} selected{allMatches ? ': all matches, on every page' : ' on this page'}
      </span>
      {matches && !allMatches && matches.total > selected.length && (
        <SelectAll matches={matches} onRead={onAllMatches} />
      )}
      {children}
      <Button variant="ghost" aria-keyshortcuts="Escape" onClick={() => onChange([])}>
        Clear
        <span aria-hidden className="flex max-sm:hidden">
          <Kbd>Esc</Kbd>
        </span>
      </Button>
    </div>
  );
}
