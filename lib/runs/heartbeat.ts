import { MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { readValue, writeValue } from '@/lib/settings/stored-values';

const SILENCE_LIMIT = 2 * MINUTE;

export async function beat(): Promise<void> {
  await writeValue(db(), 'scheduler-heartbeat', now().toISOString());
}

export async function schedulerStatus(): Promise<{ running: boolean; lastSeenAt: string | null }> {
  const lastSeenAt = await readValue<string>(db(), 'scheduler-heartbeat');
  return { running: lastSeenAt !== null && now().getTime() - Date.parse(lastSeenAt) < SILENCE_LIMIT, lastSeenAt };
}
