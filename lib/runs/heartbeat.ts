import { isoOrNull, MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';

const KEY = 'scheduler-heartbeat';
const SILENCE_LIMIT = 2 * MINUTE;

export async function beat(): Promise<void> {
  const value = now().toISOString();
  await db().setting.upsert({ where: { key: KEY }, create: { key: KEY, value }, update: { value } });
}

export async function schedulerStatus(): Promise<{ running: boolean; lastSeenAt: string | null }> {
  const stored = await db().setting.findUnique({ where: { key: KEY } });
  const lastSeen = stored && new Date(stored.value as string);
  return {
    running: lastSeen !== null && now().getTime() - lastSeen.getTime() < SILENCE_LIMIT,
    lastSeenAt: isoOrNull(lastSeen),
  };
}
