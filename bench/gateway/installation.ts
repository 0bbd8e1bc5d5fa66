import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '@/cli/launcher/ports';
import { startCluster } from '@/cli/launcher/postgres/cluster';
import { prepareDatabase } from '@/cli/launcher/prepare-database';
import { runGateway } from '@/cli/launcher/start-gateway';
import { closeDb } from '@/lib/platform/db';
import { closeQueues } from '@/lib/platform/queue';
import { startFleet, type Fleet } from '@/test/portal/fleet';

export interface Installation {
  fleet: Fleet;
  gatewayUrl: string;
  defer(cleanUp: () => unknown): void;
}

/** A database and a gateway process as `npm start` runs them, with durable commits. Ends the process when done. */
export async function withInstallation(use: (installation: Installation) => Promise<void>): Promise<never> {
  const dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
  const cleanUps: (() => unknown)[] = [() => rmSync(dataDir, { recursive: true, force: true })];
  const defer = (cleanUp: () => unknown): void => void cleanUps.unshift(cleanUp);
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
    const gatewayUrl = await runGateway({ host: '127.0.0.1', port: await freePort() }, defer);
    await use({ fleet: await startFleet(), gatewayUrl, defer });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  for (const cleanUp of cleanUps) await cleanUp();
  process.exit();
}
