import { join } from 'node:path';
import { counted } from '@/lib/audit/text/shorten';
import { openBackup } from '@/lib/backup/open-backup';
import { restoreBackup } from '@/lib/backup/restore-backup';
import { idOfKey, KEY_FILE, keyring } from '@/lib/platform/keyring';
import { tell } from '../io/output';
import { resolveDataDir } from '../launcher/data-dir';
import { hasKey } from '../launcher/key';
import { explainDatabaseError } from '../launcher/prepare-database';
import { withDatabaseUrl } from '../launcher/with-database';
import { openSource } from './files';

/** No reason to refuse: the records are whole, and the key can be put in place afterwards. */
function warnOfKeys(needed: string[], held: string[], dataDir: string): void {
  const missing = needed.filter((id) => !held.includes(id));
  if (missing.length === 0) return;
  const here = held.length === 0 ? 'has no key yet' : `has a different key, ${held.join(', ')}`;
  tell(`warning: The backup needs the encryption key ${missing.join(' and ')}, and this installation ${here}.`);
  tell('  Without it, stored credentials and evidence cannot be read.');
  tell(`  Before starting, set GATEHOUSE_KEY to the original key, or copy its file to ${join(dataDir, KEY_FILE)}.`);
}

export async function runRestore(file: string, options: { dataDir?: string; force?: boolean }): Promise<void> {
  const dataDir = resolveDataDir(options.dataDir);
  const source = await openSource(file);
  try {
    const backup = await openBackup(source);
    await withDatabaseUrl(dataDir, async (url) => {
      const heldKeys = hasKey(dataDir) ? keyring().map(idOfKey) : [];
      const { manifest, rows, leftOut } = await restoreBackup(url, backup, options.force ?? false).catch((error) => {
        throw explainDatabaseError(url, error);
      });
      const tables = counted(manifest.tables.length - leftOut.length, 'table');
      tell(`Restored ${counted(rows, 'row')} in ${tables}, as they were at ${manifest.takenAt}.`);
      const { length: since } = backup.migrations.since;
      if (since > 0) tell(`The backup is from an older release. Applied ${counted(since, 'migration')}.`);
      if (leftOut.length > 0) tell(`Left out, as they are not Gatehouse’s tables: ${leftOut.join(', ')}.`);
      warnOfKeys(manifest.keyIds, heldKeys, dataDir);
    });
  } finally {
    await source.close();
  }
}
