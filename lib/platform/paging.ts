import { z } from 'zod';
import { idField } from './fields';

export const pageQuerySchema = z.object({
  cursor: idField.optional().describe('`nextCursor` of the page before.'),
  limit: z.coerce.number<number>().int().min(1).max(200).default(50),
});
export type PageQuery = z.output<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
  total: number;
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable(), total: z.number() });
}

/** Counts by value, each under every filter but its own. */
export const facetSchema = z.record(z.string(), z.number());

/**
 * Prisma arguments for one page. The cursor is the next page's first row, not this page's last, so nothing is
 * skipped when that row has since left the filter.
 */
export function pageArgs(query: PageQuery): { take: number; cursor?: { id: string } } {
  return { take: query.limit + 1, ...(query.cursor ? { cursor: { id: query.cursor } } : {}) };
}

export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  total: number,
  query: PageQuery,
  view: (row: Row) => Item,
): Page<Item> {
  return { items: rows.slice(0, query.limit).map(view), nextCursor: rows[query.limit]?.id ?? null, total };
}

/** A Prisma filter for "one of these", where none chosen means any. */
export function oneOf<Value>(values: readonly Value[]): { in: Value[] } | undefined {
  return values.length > 0 ? { in: [...values] } : undefined;
}

/** A Prisma filter for typed search text, in which % and _ are ordinary characters. */
export function containing(text: string): { contains: string; mode: 'insensitive' } {
  return { contains: text.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' };
}

/**
 * From the counts of each combination of values: the total under the chosen values, and each facet under all but its
 * own. A facet with nothing chosen lets everything through. `valuesOf` is for a group that counts under several.
 */
export function facetsOf<Facet extends string, Group extends Record<Facet, string> & { count: number }>(
  groups: Group[],
  names: readonly Facet[],
  chosen: NoInfer<Partial<Record<Facet, readonly string[]>>>,
  valuesOf: (group: Group, facet: Facet) => string[] = (group, facet) => [group[facet]],
): { total: number; facets: Record<Facet, Record<string, number>> } {
  const facets = Object.fromEntries(names.map((name) => [name, {}])) as Record<Facet, Record<string, number>>;
  let total = 0;
  for (const group of groups) {
    const missed = names.filter(
      (name) => chosen[name]?.length && !valuesOf(group, name).some((value) => chosen[name]?.includes(value)),
    );
    if (missed.length === 0) total += group.count;
    for (const name of names.filter((own) => missed.every((other) => other === own))) {
      const counts: Record<string, number> = facets[name];
      for (const value of valuesOf(group, name)) counts[value] = (counts[value] ?? 0) + group.count;
    }
  }
  return { total, facets };
}
