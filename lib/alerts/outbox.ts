import { now } from '@/lib/platform/clock';
import type { Prisma, Tx } from '@/lib/platform/db';
import type { Message } from './message';

/** The PostgreSQL notification that wakes workers. It is sent when the transaction commits. */
export const WAKE_UP = 'gatehouse_alerts';
const CHANNELS_LOCK = 'gatehouse:alert-channels';

export async function wakeWorkers(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_notify(${WAKE_UP}, '')`;
}

/** For a change of channels. It waits for whoever is writing to them, so a new channel misses nothing that fires. */
export async function lockChannels(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${CHANNELS_LOCK}))`;
}

/** The ids of channels, oldest first. They stay as they are until the transaction ends. */
export async function holdChannels(tx: Tx, where: Prisma.AlertChannelWhereInput): Promise<string[]> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(hashtext(${CHANNELS_LOCK}))`;
  return (await tx.alertChannel.findMany({ where, select: { id: true }, orderBy: { createdAt: 'asc' } })).map(
    ({ id }) => id,
  );
}

export function deliveryRow(channelId: string, message: Message): Prisma.AlertDeliveryCreateManyInput {
  const { key, topics, state, title } = message;
  const times = { createdAt: now(), nextAttemptAt: now() };
  return { channelId, key, topic: topics[0], state, title, message: JSON.stringify(message), ...times };
}

export async function enqueue(tx: Tx, rows: Prisma.AlertDeliveryCreateManyInput[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.alertDelivery.createMany({ data: rows });
  await wakeWorkers(tx);
}

/** Queues a message for its subscribers. A resolution also goes to a channel that has unsubscribed since the alert. */
export async function publish(tx: Tx, message: Message): Promise<void> {
  const told = message.state === 'resolved' ? [{ deliveries: { some: { key: message.key } } }] : [];
  const channels = await holdChannels(tx, { OR: [{ topics: { hasSome: message.topics } }, ...told] });
  await enqueue(
    tx,
    channels.map((id) => deliveryRow(id, message)),
  );
}
