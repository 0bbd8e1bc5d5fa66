import type { Tx } from '@/lib/platform/db';
import { messageFrom, resolutionOf, type Draft, type Message } from './message';
import { publish } from './outbox';

/** Says whether the condition is new. Of several transactions that start the same one, only one publishes it. */
export async function startFiring(tx: Tx, draft: Draft, serverId: string | null = null): Promise<boolean> {
  const message = messageFrom(draft, 'firing');
  const row = { key: message.key, topic: message.topics[0], serverId, message: JSON.stringify(message) };
  const { count } = await tx.firingAlert.createMany({ data: [row], skipDuplicates: true });
  if (count > 0) await publish(tx, message);
  return count > 0;
}

export async function stopFiring(tx: Tx, key: string): Promise<boolean> {
  const [row] = await tx.$queryRaw<{ message: string }[]>`
    DELETE FROM "FiringAlert" WHERE key = ${key} RETURNING message`;
  if (row) await publish(tx, resolutionOf(JSON.parse(row.message) as Message));
  return row !== undefined;
}
