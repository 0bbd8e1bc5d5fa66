import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster, type Cluster } from './cluster';

/** An empty PostgreSQL for tests and schema checks. Stopping it deletes it. */
export async function startThrowawayCluster(): Promise<Cluster> {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-postgres-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    const cluster = await startCluster(folder, { durable: false });
    return { url: cluster.url, stop: () => cluster.stop().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
