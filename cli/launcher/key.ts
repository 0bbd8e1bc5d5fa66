import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { configuredKey } from '@/lib/platform/config';
import { KEY_FILE } from '@/lib/platform/encryption';

/** Ask before using the key where none should be made. */
export function hasKey(dataDir: string): boolean {
  return configuredKey() !== null || existsSync(join(dataDir, KEY_FILE));
}
