import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { createDatabase } from './create-database';

const dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-data-'));

// The developer's own settings must not steer a test towards a real service.
delete process.env.REDIS_URL;
delete process.env.GATEHOUSE_KEY;
delete process.env.GATEHOUSE_PREVIOUS_KEYS;
delete process.env.GATEHOUSE_URL;
delete process.env.PORT;
process.env.DATABASE_URL = await createDatabase('migrated');
process.env.GATEHOUSE_DATA_DIR = dataDir;
process.env.GATEHOUSE_LOG_LEVEL ??= 'warn';

afterAll(async () => {
  // Imported late, so that a test file's mocks apply to these modules too.
  const [{ closeCallLog }, { ledger }, { closeQueues }, { closeDb }] = await Promise.all([
    import('@/lib/calls/writer'),
    import('@/lib/gateway/limits/ledger'),
    import('@/lib/platform/queue'),
    import('@/lib/platform/db'),
  ]);
  await Promise.all([closeCallLog(), ledger.close(), closeQueues()]);
  await closeDb();
  rmSync(dataDir, { recursive: true, force: true });
});
