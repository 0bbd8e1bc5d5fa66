import { CollectError } from './collect-error';

export const MEGABYTE = 1024 * 1024;

/** What one server may send in one audit. */
export const LIST_LIMITS = { bytes: 16 * MEGABYTE, entries: 5000, pages: 1000, depth: 100 };

/** Walks level by level, because the value may be too deep to recurse into. */
export function refuseDeepJson(value: unknown): void {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > LIST_LIMITS.depth) {
      throw new CollectError('too-large', `The server's JSON is nested more than ${LIST_LIMITS.depth} levels deep.`);
    }
    level = level.flatMap((member) => (member !== null && typeof member === 'object' ? Object.values(member) : []));
  }
}

export function tooMuchOutput(): CollectError {
  return new CollectError('too-large', `The server sent more than ${LIST_LIMITS.bytes / MEGABYTE} MB and was stopped.`);
}
