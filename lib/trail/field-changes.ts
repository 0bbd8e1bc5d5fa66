import { isObject } from '@/lib/audit/snapshot/json';
import { canonicalJson } from '@/lib/platform/hash';
import type { FieldChange } from './events';

/** What differs between two records, down to their leaves: `worksheet.boundary.host`. */
export function fieldChanges(before: unknown, after: unknown, field = ''): FieldChange[] {
  if (isObject(before) && isObject(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      fieldChanges(before[key], after[key], field ? `${field}.${key}` : key),
    );
  }
  return canonicalJson(before) === canonicalJson(after)
    ? []
    : [{ field, before: before ?? null, after: after ?? null }];
}
