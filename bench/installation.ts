import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isHealthy } from '@/cli/launcher/address';
import { ensurePortalBuild } from '@/cli/launcher/build';
import { freePort } from '@/cli/launcher/ports';
import { startCluster } from '@/cli/launcher/postgres/cluster';
import { prepareDatabase } from '@/cli/launcher/prepare-database';
import { eventually } from '@/cli/launcher/processes';
import { startPortalService } from '@/cli/launcher/services';
import { MINUTE } from '@/lib/platform/clock';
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

/** The built portal, with no worker. Gives its origin. */
export async function startPortal(defer: Defer): Promise<string> {
  const address = { host: '127.0.0.1', port: await freePort() };
  const origin = (process.env.GATEHOUSE_URL = `http://${address.host}:${address.port}`);
  await ensurePortalBuild();
  defer((await startPortalService(address.host, address.port)).stop);
  await eventually(() => isHealthy(address, origin), MINUTE);
  return origin;
}
