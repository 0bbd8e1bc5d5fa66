import { Prisma } from './db';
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
