import { Prisma } from './db';

/** "One of these", where none chosen means any. */
export function among(column: Prisma.Sql, values: readonly string[]): Prisma.Sql {
  return values.length > 0 ? Prisma.sql`${column} = ANY(${values}::text[])` : Prisma.sql`TRUE`;
}
