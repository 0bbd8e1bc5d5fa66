import { useEffect } from 'react';

/** Asks before a reload, a closed tab or a followed link would lose edits. */
export function useUnsavedGuard(dirty: boolean): void {
  useEffect(() => {
    if (!dirty) return;
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
    document.addEventListener(
      'click',
      (event) => {
        const link =
          event.target instanceof Element &&
          event.target.closest('a[href]:not([target=_blank], [download], [href^="#"])');
        if (!link || event.metaKey || event.ctrlKey || window.confirm('Leave and discard your unsaved changes?'))
          return;
        event.preventDefault();
        event.stopPropagation();
      },
      { signal, capture: true },
    );
    return () => listening.abort();
  }, [dirty]);
}
