import { canonicalJson, digestOf } from '@/lib/platform/hash';
import { compareText, isObject } from './json';

/** JSON Schema keywords whose lists are sets. Some frameworks write them in a new order at every start. */
const SET_KEYWORDS = new Set(['required', 'enum', 'type']);

/** JSON values in an order that depends only on what they hold. */
export function inContentOrder<T>(values: readonly T[]): T[] {
  if (values.length < 2) return [...values];
  return values
    .map((value) => ({ value, key: canonicalJson(value) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ value }) => value);
}

/** An object's member, sorted if its key says that it is a set. */
export function inFixedOrder(key: string, member: unknown): unknown {
  return Array.isArray(member) && SET_KEYWORDS.has(key) ? inContentOrder(member) : member;
}

/** A catalogue entry with its keys and its schemas' sets in one fixed order. */
export function normalise(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normalise);
  if (!isObject(value)) return value;
  const members = Object.keys(value)
    .sort()
    .map((key) => [key, inFixedOrder(key, normalise(value[key]))]);
  return Object.fromEntries(members);
}

export function hashEntry(entry: unknown): string {
  return digestOf(normalise(entry));
}
