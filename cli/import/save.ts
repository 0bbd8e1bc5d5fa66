import type { ImportResult } from '@/lib/audit/import/result';
import type { ImportOutcome } from '@/lib/inventory/schemas';
import { withDatabase } from '../launcher/with-database';
import { OPERATOR } from '../operator';

export function saveImport(result: ImportResult, dataDir: string | undefined): Promise<ImportOutcome> {
  return withDatabase(dataDir, async () => {
    // Only now is the database client sure to have been generated.
    const { saveImported } = await import('@/lib/inventory/add-servers');
    return saveImported(OPERATOR, result, { ownerId: null });
  });
}
