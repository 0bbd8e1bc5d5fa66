import { readingsOf, type Reading } from './reveal/readings';
import type { Span } from './reveal/rewrite';

/** A stretch of the string as it was sent, with what it reads as if it was disguised. */
export type Located = Span & { revealed?: string };

/** The first stretch that `find` picks in the string as sent, or else in one of its readings. */
export function locate(
  text: string,
  find: (text: string) => Span | null,
  readings: Reading[] = readingsOf(text),
): Located | null {
  const plain = find(text);
  if (plain) return plain;
  for (const reading of readings) {
    const found = reading.text === text ? null : find(reading.text);
    if (!found) continue;
    const { start, end } = reading.locate(found.start, found.end);
    return { start, end, revealed: reading.text.slice(found.start, found.end) };
  }
  return null;
}

/** Every text that `locate` looks in. */
export function readableTexts(text: string): string[] {
  return [...new Set([text, ...readingsOf(text).map((reading) => reading.text)])];
}
