import { checkSettings, config } from '@/lib/platform/config';
import { keyId } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { checkAddressIsFree, isEveryInterface, isHealthy, localOrigin, type Address } from './address';
import { ensureClient, ensurePortalBuild } from './build';
import { openDataDir, tryLockDataDir } from './data-dir';
import { demoDataDir, refuseDemoFolder } from './demo/folder';
import { isolateDemo } from './demo/isolate';
import { claimDemoFolder, demoInvitation, emptyDatabase, refuseSampleData, runDemo } from './demo/run-demo';
import { hasKey, warnOfMissingKeys } from './key';
import { runUntilStopped, type Defer } from './lifetime';
import { startCluster } from './postgres/cluster';
import { checkRedis, outsideDatabaseUrl, prepareDatabase } from './prepare-database';
import { eventually } from './processes';
import { startPortalService, startWorkerService } from './services';
import { checkGatewayPort, runGateway, runGatewayBeside } from './start-gateway';
import type { Service } from './supervise';
import { ensureSandboxPackages } from './system-packages';
import { say } from './terminal';
import { closeConnections } from './with-database';

export interface StartOptions extends Address {
  dataDir?: string;
  demo?: boolean;
  worker: boolean;
  gateway: boolean;
  gatewayPort?: number;
}

const HEALTH_TIMEOUT_MS = 120_000;

/** Waits for a command that is using the folder, but not for another portal. */
async function lockDataDir(dataDir: string): Promise<() => void> {
  for (let announced = false; ; announced = true) {
    const attempt = await tryLockDataDir(dataDir, outsideDatabaseUrl() ? 'outside' : 'portal');
    if ('release' in attempt) return attempt.release;
    const { pid, purpose } = attempt.holder;
    if (purpose !== 'command') {
      throw new AppError(
        'conflict',
        `Gatehouse is already running on ${dataDir} (process ${pid}). Stop it first, or choose another --data-dir.`,
      );
    }
    if (!announced) say(`Waiting for process ${pid}, which is using ${dataDir}…`);
  }
}

async function startDatabase(dataDir: string, defer: Defer): Promise<string> {
  const outside = outsideDatabaseUrl();
  if (outside) return outside;
  const cluster = await startCluster(dataDir);
  defer(cluster.stop);
  return cluster.url;
}

async function waitUntilHealthy(address: Address, services: Service[]): Promise<void> {
  const healthy = await eventually(() => {
    if (services.every((service) => service.restarts() < 2)) return isHealthy(address, config().publicUrl);
    throw new AppError('unavailable', 'Gatehouse keeps stopping as it starts. The lines above say why.');
  }, HEALTH_TIMEOUT_MS);
  if (!healthy) throw new AppError('unavailable', `${localOrigin(address)}/api/health never reported good health.`);
}

async function invitationOfFirstAdmin(): Promise<string[]> {
  const [{ closeDb }, { createSetupLink }, { recordPortalAddress }] = await Promise.all([
    import('@/lib/platform/db'),
    import('@/lib/access/create-setup-link'),
    import('@/lib/settings/portal-address'),
  ]);
  const link = await recordPortalAddress().then(createSetupLink).finally(closeDb);
  return link ? ['', 'Create the first admin with this one-time link:', `  ${link}`] : [];
}

function announce(invitation: string[], gatewayUrl: string | null): void {
  const { publicUrl, dataDir } = config();
  const gateway = gatewayUrl ? [`Its gateway is at ${gatewayUrl}`] : [];
  const closing = [...gateway, `Data is in ${dataDir}. Ctrl-C stops it.`];
  const lines = [`Gatehouse is running at ${publicUrl}`, ...invitation, '', ...closing];
  process.stdout.write(`\n${lines.join('\n')}\n`);
}

/** Sets up what is missing, runs the database, the portal, a worker and the gateway, and stops them on a signal. */
export function startPortal(options: StartOptions): Promise<never> {
  const { dataDir: givenDataDir, demo, worker, gateway, gatewayPort, ...address } = options;
  return runUntilStopped(async (defer) => {
    process.env.PORT = String(address.port);
    if (demo) isolateDemo(address.host);
    checkSettings(process.env);
    const dataDir = openDataDir(demo ? demoDataDir(givenDataDir) : givenDataDir);
    if (!demo) refuseDemoFolder(dataDir);
    defer(await lockDataDir(dataDir));
    await checkAddressIsFree(address);
    if (gateway && gatewayPort) await checkGatewayPort(address, gatewayPort);
    if (!process.env.GATEHOUSE_URL?.trim()) {
      process.env.GATEHOUSE_URL = localOrigin(address);
      if (isEveryInterface(address.host)) say('To let other machines in, set GATEHOUSE_URL to the address they use.');
    }

    if (!worker && !outsideDatabaseUrl()) say('No audit will run: a worker elsewhere needs DATABASE_URL on both.');
    // The sample servers need no sandbox, so the demo installs none.
    if (!demo && (worker || gateway)) await ensureSandboxPackages();
    const isNewDemo = Boolean(demo) && claimDemoFolder(dataDir);
    const databaseUrl = await startDatabase(dataDir, defer);
    if (isNewDemo) await emptyDatabase(databaseUrl);
    await prepareDatabase(databaseUrl);
    await checkRedis();
    const hadKey = hasKey(dataDir);
    // Makes the key on the first start, and reports a damaged one before anything depends on it.
    keyId();
    await ensureClient();
    defer(closeConnections);
    if (!hadKey && !isNewDemo) await warnOfMissingKeys();
    await Promise.all([demo ? runDemo(dataDir, isNewDemo, defer) : refuseSampleData(), ensurePortalBuild()]);

    const services = await Promise.all([
      startPortalService(address.host, address.port),
      ...(worker ? [startWorkerService()] : []),
    ]);
    defer(() => Promise.all(services.map((service) => service.stop())));
    const startGateway = (): Promise<string> =>
      gatewayPort ? runGateway({ ...address, port: gatewayPort }, defer) : runGatewayBeside(address, defer);
    const [invitation, gatewayUrl] = await Promise.all([
      demo ? demoInvitation(dataDir) : invitationOfFirstAdmin(),
      gateway ? startGateway() : null,
      waitUntilHealthy(address, services),
    ]);
    announce(invitation, gatewayUrl);
  });
}
