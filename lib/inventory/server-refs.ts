import { db } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';

/** One query for the servers that these rows name; returns the look-up. */
export async function serverRefs(rows: { serverId: string | null }[]): Promise<(id: string | null) => Ref | null> {
  const ids = [...new Set(rows.flatMap(({ serverId }) => serverId ?? []))];
  const servers = await db().server.findMany({ where: { id: { in: ids } }, select: { id: true, name: true } });
  const byId = new Map<string | null, Ref>(servers.map((server) => [server.id, server]));
  return (id) => byId.get(id) ?? null;
}
