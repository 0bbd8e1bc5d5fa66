import { characterStart } from '@/lib/audit/text/shorten';

/** An offset within the text that splits no surrogate pair. */
export function safeOffset(text: string, offset: number): number {
  return characterStart(text, Math.min(Math.max(offset, 0), text.length));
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
