import { canonicalJson } from '@/lib/platform/hash';
import type { FieldChange } from './events';

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What differs between two records, down to their leaves: `worksheet.boundary.host`. */
export function fieldChanges(before: unknown, after: unknown, field = ''): FieldChange[] {
  if (isRecord(before) && isRecord(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      fieldChanges(before[key], after[key], field ? `${field}.${key}` : key),
    );
  }
  return canonicalJson(before) === canonicalJson(after)
    ? []
    : [{ field, before: before ?? null, after: after ?? null }];
}
