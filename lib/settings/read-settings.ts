import { db, type Tx } from '@/lib/platform/db';
import { DEFAULT_SETTINGS, type InstallationSettings } from './schemas';
import { readValue } from './stored-values';

export function settingsFrom(stored: Partial<InstallationSettings> | null): InstallationSettings {
  return { ...DEFAULT_SETTINGS, ...stored };
}

export async function readSettings(tx: Tx = db()): Promise<InstallationSettings> {
  return settingsFrom(await readValue(tx, 'installation'));
}
