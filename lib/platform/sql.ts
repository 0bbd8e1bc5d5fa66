import { db, Prisma } from './db';
import { containing } from './paging';

/** "One of these", where none chosen means any. */
export function among(column: Prisma.Sql, values: readonly string[]): Prisma.Sql {
  return values.length > 0 ? Prisma.sql`${column} = ANY(${values}::text[])` : Prisma.sql`TRUE`;
}

/** Conditions that are not SQL, such as `false`, are left out. */
export function allOf(conditions: (Prisma.Sql | false | '' | undefined)[]): Prisma.Sql {
  return Prisma.sql`(${Prisma.join([Prisma.sql`TRUE`, ...conditions.filter(Boolean)], ') AND (')})`;
}

/** An ILIKE pattern for typed search text, in which % and _ are ordinary characters. */
export function likePattern(text: string): string {
  return `%${containing(text).contains}%`;
}

/** A sort in SQL. `from` holds for the cursor's row, `c`, and all that come after it. */
export interface Order {
  by: string;
  from: string;
}

interface OrderedQuery {
  table: Prisma.ModelName;
  /** What `matching` calls the table. */
  alias: string;
  /** FROM and WHERE. */
  matching: Prisma.Sql;
  order: Order;
  cursor?: string;
  take: number;
}

/** One page of a query that Prisma cannot express: SQL chooses the ids, and `load` gives their rows in any order. */
export async function findInOrder<Row extends { id: string }>(
  { table, alias, matching, order, cursor, take }: OrderedQuery,
  load: (ids: string[]) => Promise<Row[]>,
): Promise<Row[]> {
  const { raw } = Prisma;
  const resumed = cursor
    ? Prisma.sql`AND EXISTS (SELECT FROM "${raw(table)}" c WHERE c.id = ${cursor} AND ${raw(order.from)})`
    : Prisma.empty;
  const page = await db().$queryRaw<{ id: string }[]>`
    SELECT ${raw(alias)}.id ${matching} ${resumed} ORDER BY ${raw(order.by)} LIMIT ${take}`;
  const ids = page.map(({ id }) => id);
  return (await load(ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}
