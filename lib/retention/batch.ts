import { Prisma, type Tx } from '@/lib/platform/db';

/** One transaction's share of a sweep. */
export interface Batch {
  tx: Tx;
  /** What is older than this may go. */
  before: Date;
  /** The servers under a legal hold. */
  held: string[];
  limit: number;
}

/** Removes at most `limit` records, and says how many. */
export type Remover = (batch: Batch) => Promise<number>;

/** SQL for a column with a server's id, or null, that no hold covers. */
export function unheld(column: string, { held }: Batch): Prisma.Sql {
  return Prisma.sql`coalesce(${Prisma.raw(column)} <> ALL(${held}::text[]), TRUE)`;
}

/**
 * The ids that `expired` still gives once their servers are locked, so that no approval or audit can come to rest on
 * one meanwhile. It selects `id` and `serverId`. A server that is busy waits for the next sweep.
 */
export async function lockExpired({ tx, limit }: Batch, expired: Prisma.Sql): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string; serverId: string }[]>`${expired} LIMIT ${limit}`;
  if (rows.length === 0) return [];
  const locked = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Server" WHERE id = ANY(${rows.map(({ serverId }) => serverId)}) FOR NO KEY UPDATE SKIP LOCKED`;
  const confirmed = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM (${expired}) AS expired
    WHERE id = ANY(${rows.map(({ id }) => id)}) AND "serverId" = ANY(${locked.map(({ id }) => id)}::text[])`;
  return confirmed.map(({ id }) => id);
}
