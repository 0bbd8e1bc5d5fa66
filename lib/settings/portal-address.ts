import { config } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';

const KEY = 'portal-address';

/** Kept for commands, which run without the portal's flags but print links to it. */
export async function recordPortalAddress(): Promise<void> {
  const value = config().publicUrl;
  await db().setting.upsert({ where: { key: KEY }, create: { key: KEY, value }, update: { value } });
}

export async function lastPortalAddress(): Promise<string | null> {
  return ((await db().setting.findUnique({ where: { key: KEY } }))?.value as string | undefined) ?? null;
}
