import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { configuredKey } from '@/lib/platform/config';
import { KEY_FILE } from '@/lib/platform/keyring';
import { say } from './terminal';

/** Ask before using the key where none should be made. */
export function hasKey(dataDir: string): boolean {
  return configuredKey() !== null || existsSync(join(dataDir, KEY_FILE));
}

/** No reason to refuse: an installation that has lost its key must run, so that its secrets can be entered again. */
export async function warnOfMissingKeys(): Promise<void> {
  const { keyStatus, missingKeys } = await import('@/lib/keys/key-status');
  const missing = missingKeys(await keyStatus());
  if (missing.length === 0) return;
  say(
    `warning: This database needs the encryption key ${missing.join(' and ')}. None was here, so a new one was made.`,
  );
  say('  Until it has the original, stored credentials and evidence cannot be read, and nothing can be signed.');
  say('  Start again with the original key in GATEHOUSE_PREVIOUS_KEYS, and run "gatehouse key rotate" with it too.');
}
