import { db, type Tx } from '@/lib/platform/db';
import { DEFAULT_SETTINGS, type InstallationSettings } from './schemas';
import { readValue } from './stored-values';

export async function readSettings(tx: Tx = db()): Promise<InstallationSettings> {
  return { ...DEFAULT_SETTINGS, ...(await readValue<Partial<InstallationSettings>>(tx, 'installation')) };
}
