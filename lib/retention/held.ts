import { db, type Tx } from '@/lib/platform/db';

export interface Held {
  any: boolean;
  everything: boolean;
  serverIds: string[];
}

/** What the legal holds in force cover. Whatever removes old records asks this first. */
export async function underHold(tx: Tx = db()): Promise<Held> {
  const holds = await tx.legalHold.findMany({ where: { releasedAt: null }, select: { serverId: true } });
  const serverIds = holds.flatMap(({ serverId }) => serverId ?? []);
  return { any: holds.length > 0, everything: serverIds.length < holds.length, serverIds };
}
