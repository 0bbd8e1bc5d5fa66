import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS =
  'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=menu], [role=dialog]:has(form)';

/** `key` is a KeyboardEvent key, after an optional `mod+` for Cmd or Ctrl. Only those with `mod+` work while typing. */
export function useHotkey(key: string, handler: () => void, enabled = true): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const modified = event.metaKey || event.ctrlKey;
    if (event.defaultPrevented || event.isComposing || event.altKey) return;
    if (`${modified ? 'mod+' : ''}${event.key}`.toLowerCase() !== key.toLowerCase()) return;
    if (!modified && event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    if (!enabled) return;
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, [enabled]);
}
