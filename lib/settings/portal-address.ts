import { config } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { readValue, writeValue } from './stored-values';

/** Kept for commands, which run without the portal's flags but print links to it. */
export async function recordPortalAddress(): Promise<void> {
  await writeValue(db(), 'portal-address', config().publicUrl);
}

export async function lastPortalAddress(): Promise<string | null> {
  return readValue<string>(db(), 'portal-address');
}
