import { get } from 'node:http';
import { isIPv6 } from 'node:net';
import { AppError, messageOf } from '@/lib/platform/errors';
import { tryPort } from './ports';
import { eventually } from './processes';

export interface Address {
  host: string;
  port: number;
}

/** A portal whose launcher was killed may take this long to let go of its port. */
const RELEASE_MS = 4_000;

export function isEveryInterface(host: string): boolean {
  return host === '0.0.0.0' || host === '::';
}

/** Where this machine reaches a portal that listens on the address. */
export function localOrigin({ host, port }: Address): string {
  const name = isEveryInterface(host) ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
  return new URL(`http://${name}:${port}`).origin;
}

export async function checkAddressIsFree({ host, port }: Address, flag = '--port'): Promise<void> {
  let failure: NodeJS.ErrnoException | undefined;
  await eventually(async () => {
    failure = await tryPort(port, host).then(
      () => undefined,
      (error) => error,
    );
    return failure?.code !== 'EADDRINUSE';
  }, RELEASE_MS);
  if (!failure) return;
  if (failure.code === 'EADDRINUSE') {
    throw new AppError('conflict', `Port ${port} is in use. Stop what is using it, or choose another with ${flag}.`);
  }
  if (failure.code === 'EACCES') {
    throw new AppError('forbidden', `You may not listen on port ${port}. Choose one above 1023 with ${flag}.`);
  }
  throw new AppError(
    'invalid',
    `Cannot listen on ${host} (${messageOf(failure)}). --host takes an address of this machine.`,
  );
}

/** Asks under the public name, since the portal checks the Host header. */
export function isHealthy(address: Address, publicUrl: string, path = '/api/health'): Promise<boolean> {
  const options = { headers: { host: new URL(publicUrl).host }, agent: false, signal: AbortSignal.timeout(10_000) };
  return new Promise((resolve) => {
    get(`${localOrigin(address)}${path}`, options, (response) => {
      response.resume();
      resolve(response.statusCode === 200);
    }).on('error', () => resolve(false));
  });
}
