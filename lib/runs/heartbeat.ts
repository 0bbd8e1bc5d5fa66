import { isoOrNull, MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { readValue, writeValue } from '@/lib/settings/stored-values';

const SILENCE_LIMIT = 2 * MINUTE;

export async function beat(): Promise<void> {
  await writeValue(db(), 'scheduler-heartbeat', now().toISOString());
}

export async function schedulerStatus(): Promise<{ running: boolean; lastSeenAt: string | null }> {
  const stored = await readValue<string>(db(), 'scheduler-heartbeat');
  const lastSeen = stored === null ? null : new Date(stored);
  return {
    running: lastSeen !== null && now().getTime() - lastSeen.getTime() < SILENCE_LIMIT,
    lastSeenAt: isoOrNull(lastSeen),
  };
}
