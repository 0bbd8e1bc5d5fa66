import { isDeeperThan } from '@/lib/platform/json-depth';
import { CollectError } from './collect-error';

export const MEGABYTE = 1024 * 1024;

/** What one server may send in one audit. */
export const LIST_LIMITS = { bytes: 16 * MEGABYTE, entries: 5000, pages: 1000, depth: 100 };

export function refuseDeepJson(value: unknown): void {
  if (!isDeeperThan(value, LIST_LIMITS.depth)) return;
  throw new CollectError('too-large', `The server's JSON is nested more than ${LIST_LIMITS.depth} levels deep.`);
}

export function tooMuchOutput(): CollectError {
  return new CollectError('too-large', `The server sent more than ${LIST_LIMITS.bytes / MEGABYTE} MB and was stopped.`);
}
