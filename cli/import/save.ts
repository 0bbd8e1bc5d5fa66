import type { ImportResult } from '@/lib/audit/import/result';
import type { ImportOutcome } from '@/lib/inventory/schemas';
import { keyId } from '@/lib/platform/encryption';
import { hasDatabase } from '../launcher/installation';
import { withDatabase } from '../launcher/with-database';
import { OPERATOR } from '../operator';

export function saveImport(result: ImportResult, dataDir: string | undefined): Promise<ImportOutcome> {
  const isNew = !hasDatabase(dataDir);
  return withDatabase(dataDir, async () => {
    // A new installation gets its key with its database, since `sweep` and `trail` make none.
    if (isNew) keyId();
    // Only now is the database client sure to have been generated.
    const { saveImported } = await import('@/lib/inventory/add-servers');
    return saveImported(OPERATOR, result, { ownerId: null });
  });
}
