import { db, type Tx } from '@/lib/platform/db';
import { DEFAULT_SETTINGS, type InstallationSettings } from './schemas';

export const SETTINGS_KEY = 'installation';

export async function readSettings(tx: Tx = db()): Promise<InstallationSettings> {
  const stored = await tx.setting.findUnique({ where: { key: SETTINGS_KEY } });
  return { ...DEFAULT_SETTINGS, ...(stored?.value as Partial<InstallationSettings> | undefined) };
}
