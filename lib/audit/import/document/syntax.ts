import { AppError } from '@/lib/platform/errors';

export interface ParsedDocument {
  value: unknown;
  /** The keys that an object gives more than once. As in the clients, the last one counts. */
  repeatedKeys?: Map<unknown, Set<string>>;
}

/** Says where, and never quotes the line: it may hold a secret. */
export function syntaxError(format: string, line: number, column: number, cause: string): AppError {
  return new AppError('invalid', `The ${format} is not valid at line ${line}, column ${column}: ${cause}.`);
}

export function positionOf(text: string, offset: number): [line: number, column: number] {
  const before = text.slice(0, Math.max(offset, 0));
  return [before.split('\n').length, before.length - before.lastIndexOf('\n')];
}

/** Text copied from a web page has no-break spaces in its indentation and around its keys. Values keep theirs. */
export function withPlainSpaces(text: string): string {
  if (!text.includes('\u00a0')) return text;
  return text.replace(/^[ \u00a0-]*(?:\w[\w.-]*[ \u00a0]*[:=][ \u00a0]*)?/gm, (lead) => lead.replaceAll('\u00a0', ' '));
}
