import { useEffect } from 'react';

let formsWithEdits = 0;
let formsThatAsk = 0;
let listening: AbortController | undefined;

export function hasUnsavedEdits(): boolean {
  return formsWithEdits > 0;
}

/** For code that is about to leave the page by itself. */
export function mayLeave(): boolean {
  return !hasUnsavedEdits() || window.confirm('Leave and discard your unsaved changes?');
}

function guardLink(event: MouseEvent): void {
  const link =
    event.target instanceof Element && event.target.closest('a[href]:not([target=_blank], [download], [href^="#"])');
  if (!link || event.metaKey || event.ctrlKey || mayLeave()) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Back and Forward stay in the document, so they bring no `beforeunload`. */
function guardHistory(event: NavigateEvent): void {
  const { pathname, search } = new URL(event.destination.url);
  // The query counts too, since it opens the panels and revisions that hold forms.
  const leavesPage = pathname + search !== window.location.pathname + window.location.search;
  if (event.navigationType === 'traverse' && event.cancelable && leavesPage && !mayLeave()) event.preventDefault();
}

function listen(): AbortController {
  const controller = new AbortController();
  const { signal } = controller;
  window.addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
  document.addEventListener('click', guardLink, { signal, capture: true });
  if ('navigation' in window) window.navigation.addEventListener('navigate', guardHistory, { signal });
  return controller;
}

/**
 * Asks once, however many forms have edits, before a reload, a closed tab, a link or Back would lose them. A form that
 * is `sending` may lead to another page unasked, but its edits count as unsaved until the answer is in.
 */
export function useUnsavedGuard(dirty: boolean, sending = false): void {
  useEffect(() => {
    if (!dirty) return;
    formsWithEdits++;
    return () => void formsWithEdits--;
  }, [dirty]);
  useEffect(() => {
    if (!dirty || sending) return;
    if (++formsThatAsk === 1) listening = listen();
    return () => {
      if (--formsThatAsk === 0) listening?.abort();
    };
  }, [dirty, sending]);
}
