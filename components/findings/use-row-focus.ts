import { useEffect, useEffectEvent, useState, type RefObject } from 'react';

const AFTER_DIALOG_MS = 30;

export interface RowFocus {
  /** The id of the row that holds the focus. */
  current: () => string | undefined;
  step: (by: 1 | -1) => void;
  /** Focuses that row, or the first if it has left the list. */
  moveTo: (id: string | undefined) => void;
}

/** Real focus is the cursor, so that screen readers follow it and Enter opens the row. */
export function useRowFocus(frame: RefObject<HTMLElement | null>, ids: string[]): RowFocus {
  const [wanted, setWanted] = useState<{ id: string | undefined } | null>(null);
  const rows = (): HTMLElement[] => [...(frame.current?.querySelectorAll<HTMLElement>('tbody > tr') ?? [])];
  const place = (): number => rows().findIndex((row) => row.contains(document.activeElement));

  function focus(index: number): void {
    const row = rows()[index];
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: 'nearest' });
  }
  const arrive = useEffectEvent((id: string | undefined) => focus(Math.max(0, ids.indexOf(id ?? ''))));
  useEffect(() => {
    if (!wanted) return;
    // A dialog that closes hands focus back to its opener in a timer of its own, and this must come after.
    const timer = setTimeout(() => arrive(wanted.id), AFTER_DIALOG_MS);
    return () => clearTimeout(timer);
  }, [wanted]);

  return {
    current: () => ids[place()],
    step: (by) => focus(place() < 0 ? 0 : place() + by),
    moveTo: (id) => setWanted({ id }),
  };
}
