import { looksRandom } from '@/lib/audit/import/secrets/judge';
import { matchTokens } from '@/lib/audit/import/secrets/token-formats';
import { readingOf } from './file-kinds';
import { findKeys } from './find-keys';
import { findAssigned, findLogins } from './find-passwords';
import { findRecords } from './find-records';
import { findTokens } from './find-tokens';
import type { Found } from './found';

export const REDACTED = '[redacted]';

/** Where the secrets of a text lie, in order. `file` says how to read it. Takes linear time. */
export function scanText(text: string, file: string): Found[] {
  const reading = readingOf(file);
  const byFormat = apart([...findKeys(text), ...findTokens(text, reading)]);
  const byContext = [...findLogins(text, reading), ...findAssigned(text, reading), ...findRecords(text, reading)];
  // A format says more than a name does, so it wins wherever the two overlap.
  let next = 0;
  const free = apart(byContext).filter(({ start, end }) => {
    while ((byFormat[next]?.end ?? Infinity) <= start) next++;
    return (byFormat[next]?.start ?? Infinity) >= end;
  });
  return apart([...byFormat, ...free]);
}

function apart<Span extends { start: number; end: number }>(spans: Span[]): Span[] {
  let reached = 0;
  return spans
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => start >= reached && (reached = end));
}

/** A short excerpt that is safe to show. It errs towards hiding, since a cut may have left only part of a secret. */
export function redactExcerpt(excerpt: string): string {
  const random = [...excerpt.matchAll(/[\w+/-]{20,}={0,2}/g)]
    .filter(([word]) => looksRandom(word) || /^[0-9a-f]{32,}$/i.test(word))
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));
  return hide(excerpt, [...scanText(excerpt, 'excerpt.js'), ...matchTokens(excerpt), ...random]);
}

/** A file's path, in which hashes and generated names are at home. */
export const redactPath = (file: string): string => hide(file, matchTokens(file));

function hide(text: string, spans: { start: number; end: number }[]): string {
  let [shown, reached] = ['', 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= reached) shown += text.slice(reached, start) + REDACTED;
    reached = Math.max(reached, end);
  }
  return shown + text.slice(reached);
}
