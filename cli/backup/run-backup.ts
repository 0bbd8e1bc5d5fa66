import { join } from 'node:path';
import { counted } from '@/lib/audit/text/shorten';
import { takeBackup } from '@/lib/backup/take-backup';
import { configuredKey } from '@/lib/platform/config';
import { keyId } from '@/lib/platform/encryption';
import { KEY_FILE } from '@/lib/platform/keyring';
import { tell } from '../io/output';
import { resolveDataDir } from '../launcher/data-dir';
import { requireDatabase } from '../launcher/installation';
import { hasKey } from '../launcher/key';
import { explainDatabaseError } from '../launcher/prepare-database';
import { withDatabaseUrl } from '../launcher/with-database';
import { destinationFor } from './files';

export async function runBackup(file: string, options: { dataDir?: string; force?: boolean }): Promise<void> {
  const dataDir = resolveDataDir(options.dataDir);
  requireDatabase(dataDir);
  const { path, save } = await destinationFor(file, options.force ?? false);
  const { manifest, rows } = await withDatabaseUrl(dataDir, (url) =>
    takeBackup(url, hasKey(dataDir) ? keyId() : null, save).catch((error) => {
      throw explainDatabaseError(url, error);
    }),
  );
  const key = configuredKey() || !hasKey(dataDir) ? 'GATEHOUSE_KEY' : join(dataDir, KEY_FILE);
  tell(`Backed up ${counted(rows, 'row')} in ${counted(manifest.tables.length, 'table')}.`);
  tell(`The encryption key is not in the backup. Keep a copy of ${key} apart from it.`);
  if (path) console.log(path);
}
