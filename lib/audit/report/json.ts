import { splitInvisible } from '@/lib/audit/text/invisible';

function escaped(text: string): string {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Indented JSON with invisible characters written as escapes: the same data, safe on a terminal and in a review. */
export function renderJson(value: unknown): string {
  const pieces = splitInvisible(JSON.stringify(value, null, 2));
  return `${pieces.map(({ text, invisible }) => (invisible ? escaped(text) : text)).join('')}\n`;
}
