import { useRef } from 'react';

/** A menu is gone by the time that the dialog which it opened closes, so its button stands for it. */
function openerOf(focused: Element | null): Element | null {
  const button = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return button ? document.getElementById(button) : focused;
}

/** Radix returns focus only to a trigger of its own, and our dialogs are opened from anywhere. */
export function useReturnFocus(): { remember: () => void; restore: () => void } {
  const opener = useRef<Element | null>(null);
  return {
    remember: () => void (opener.current = openerOf(document.activeElement)),
    restore: () => opener.current instanceof HTMLElement && opener.current.focus(),
  };
}
