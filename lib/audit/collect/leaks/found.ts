import type { Leak } from '@/lib/audit/model/leaks';

/** A stretch of text that holds a secret. It says where, never what. */
export interface Found extends Pick<Leak, 'kind' | 'category' | 'certainty'> {
  start: number;
  end: number;
  /** What it was written under. */
  name?: string;
}

/** How to read a text. */
export interface Reading {
  /** Values stand without quotes, as in .env files, YAML, shell scripts and logs. */
  bare: boolean;
  /** It explains, so a value that only its name gives away is likely made up. */
  explains: boolean;
  /** It may hold rows of data. */
  tabular: boolean;
}

export function credential(kind: string, certainty: Found['certainty'], start: number, length: number): Found {
  return { kind, category: 'credential', certainty, start, end: start + length };
}

export function around(text: string, at: number, reach: number): string {
  return text.slice(Math.max(0, at - reach), at + reach);
}

/** In a documentation comment, even one inside a source map. */
export function inDocComment(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 300), at);
  return (
    /^\s*(?:\*|\/\*\*|>>>) /.test(before.split(/\n|\\n/).at(-1) ?? '') ||
    /\b(?:e\.g\.|example)[^\n]{0,60}$/i.test(before.slice(-80).replace(/example\.\w+/g, ''))
  );
}
