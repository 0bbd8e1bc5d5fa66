import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from '@/cli/launcher/postgres/cluster';
import { prepareDatabase } from '@/cli/launcher/prepare-database';
import { closeDb } from '@/lib/platform/db';
import { closeQueues } from '@/lib/platform/queue';
import { startFleet, type Fleet } from '@/test/portal/fleet';

export type Defer = (cleanUp: () => unknown) => void;

export interface Installation {
  fleet: Fleet;
  defer: Defer;
}

/** A new database as `npm start` runs it, with durable commits. Ends the process when done. */
export async function withInstallation(use: (installation: Installation) => Promise<void>): Promise<never> {
  const dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
  const cleanUps: (() => unknown)[] = [() => rmSync(dataDir, { recursive: true, force: true })];
  const defer: Defer = (cleanUp) => void cleanUps.unshift(cleanUp);
  Object.assign(process.env, {
    GATEHOUSE_DATA_DIR: dataDir,
    GATEHOUSE_SOURCES_OFF: 'all',
    REDIS_URL: '',
    GATEHOUSE_GATEWAY_URL: '',
  });
  try {
    const cluster = await startCluster(dataDir);
    defer(cluster.stop);
    await prepareDatabase(cluster.url);
    defer(() => closeQueues().then(closeDb));
    await use({ fleet: await startFleet(), defer });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  for (const cleanUp of cleanUps) await cleanUp();
  process.exit();
}
