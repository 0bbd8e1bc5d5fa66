import { randomUUID } from 'node:crypto';
import { configuredGatewayUrl, DEFAULT_GATEWAY_PORT } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { checkAddressIsFree, isEveryInterface, isHealthy, localOrigin, type Address } from './address';
import { joinPortal } from './join-portal';
import { runUntilStopped, type Defer } from './lifetime';
import { tryPort } from './ports';
import { eventually } from './processes';
import { startGatewayService } from './services';
import { say } from './terminal';

const HEALTH_TIMEOUT_MS = 120_000;

export async function checkGatewayPort({ host, port: portal }: Address, port: number): Promise<void> {
  if (port === portal) throw new AppError('invalid', 'The gateway needs a port of its own. Change --gateway-port.');
  await checkAddressIsFree({ host, port }, '--gateway-port');
}

/** On every interface, clients are taken to reach it under the portal's host name. */
function gatewayUrl(address: Address): string {
  const portal = process.env.GATEHOUSE_URL?.trim();
  if (!portal || !isEveryInterface(address.host)) return localOrigin(address);
  return `http://${new URL(portal).hostname}:${address.port}`;
}

/** Its public address once it answers, or null if it stopped instead. */
async function tryGateway(address: Address, defer: Defer): Promise<string | null> {
  const [url, launch] = [configuredGatewayUrl() ?? gatewayUrl(address), randomUUID()];
  const service = await startGatewayService(address, url, launch);
  defer(service.stop);
  const answers = (): Promise<boolean> => isHealthy(address, url, `/health?launch=${launch}`);
  const settled = await eventually(() => service.restarts() > 0 || answers(), HEALTH_TIMEOUT_MS);
  return settled && service.restarts() === 0 ? url : service.stop().then(() => null);
}

export async function runGateway(address: Address, defer: Defer): Promise<string> {
  const url = await tryGateway(address, defer);
  if (!url) throw new AppError('unavailable', 'The gateway did not start. The lines above say why.');
  return url;
}

/** A port that nobody chose never keeps the portal from starting. */
export async function runGatewayBeside({ host, port }: Address, defer: Defer): Promise<string> {
  const isFree = port !== DEFAULT_GATEWAY_PORT && (await tryPort(DEFAULT_GATEWAY_PORT, host).catch(() => false));
  const url = isFree && (await tryGateway({ host, port: DEFAULT_GATEWAY_PORT }, defer));
  if (url) return url;
  say(
    `Port ${DEFAULT_GATEWAY_PORT} is in use, so the gateway takes another. Give it a lasting one with --gateway-port.`,
  );
  return runGateway({ host, port: await tryPort(0, host) }, defer);
}

/** Runs one more gateway for a portal elsewhere, until a signal comes. */
export function startLoneGateway(address: Address, givenDataDir?: string): Promise<never> {
  return runUntilStopped(async (defer) => {
    await checkAddressIsFree(address);
    await joinPortal('gateway', givenDataDir);
    if (!process.env.GATEHOUSE_URL?.trim()) say('Set GATEHOUSE_URL, so that held calls link to your portal.');
    say(`The gateway is running at ${await runGateway(address, defer)}. Ctrl-C stops it.`);
  });
}
