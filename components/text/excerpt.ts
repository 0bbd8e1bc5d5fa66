/** Moves an offset back when it would split a surrogate pair. */
export function safeOffset(text: string, offset: number): number {
  const within = Math.min(Math.max(offset, 0), text.length);
  return (text.codePointAt(within - 1) ?? 0) > 0xffff ? within - 1 : within;
}

const MAX_LINES = 16;

export function headOf(text: string, limit: number): string {
  return text
    .slice(0, safeOffset(text, limit))
    .split('\n', Math.max(MAX_LINES, limit / 50))
    .join('\n');
}

export function tailOf(text: string, limit: number): string {
  return text
    .slice(safeOffset(text, text.length - limit))
    .split('\n')
    .slice(-MAX_LINES)
    .join('\n');
}
