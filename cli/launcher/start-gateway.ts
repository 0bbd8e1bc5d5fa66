import { configuredGateway, DEFAULT_GATEWAY_PORT } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { checkAddressIsFree, isEveryInterface, isHealthy, localOrigin, type Address } from './address';
import { joinPortal } from './join-portal';
import { runUntilStopped, type Defer } from './lifetime';
import { tryPort } from './ports';
import { eventually } from './processes';
import { startGatewayService } from './services';
import { say } from './terminal';

const HEALTH_TIMEOUT_MS = 120_000;

/** A port that nobody chose never keeps the portal from starting. */
export async function chooseGatewayPort(portal: Address, chosen?: number): Promise<number> {
  const { host } = portal;
  if (chosen === portal.port) throw new AppError('invalid', 'The gateway needs a port of its own. Change --gateway-port.');
  if (chosen) return checkAddressIsFree({ host, port: chosen }, '--gateway-port').then(() => chosen);
  const usual = portal.port !== DEFAULT_GATEWAY_PORT && (await tryPort(DEFAULT_GATEWAY_PORT, host).catch(() => false));
  if (usual) return DEFAULT_GATEWAY_PORT;
  say(`Port ${DEFAULT_GATEWAY_PORT} is in use, so the gateway takes another. Give it a lasting one with --gateway-port.`);
  return tryPort(0, host);
}

/** On every interface, clients are taken to reach it under the portal's host name. */
function gatewayUrl(address: Address): string {
  const portal = process.env.GATEHOUSE_URL?.trim();
  if (!portal || !isEveryInterface(address.host)) return localOrigin(address);
  return `http://${new URL(portal).hostname}:${address.port}`;
}

/** Resolves with its public address once it answers. */
export async function runGateway(address: Address, defer: Defer): Promise<string> {
  const url = configuredGateway().url ?? gatewayUrl(address);
  process.env.GATEHOUSE_GATEWAY_URL = url;
  const service = await startGatewayService(address.host, address.port);
  defer(service.stop);
  const settled = await eventually(() => service.restarts() > 1 || isHealthy(address, url, '/health'), HEALTH_TIMEOUT_MS);
  if (settled && service.restarts() <= 1) return url;
  throw new AppError('unavailable', 'The gateway did not start. The lines above say why.');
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
