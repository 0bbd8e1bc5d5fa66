import { join } from 'node:path';
import { BLANK_SETTINGS } from '@/lib/platform/config';
import type { Address } from './address';
import { CHECKOUT, NEXT_CLI, TOOL_ENVIRONMENT } from './checkout';
import { startChild, type Child } from './processes';
import { supervise, type Service } from './supervise';

function startNode(args: string[], stdout: 'inherit' | 'ignore', graceSeconds: number): Child {
  return startChild(process.execPath, args, {
    cwd: CHECKOUT,
    env: { ...BLANK_SETTINGS, ...process.env, ...TOOL_ENVIRONMENT, NODE_ENV: 'production' },
    stdio: ['ignore', stdout, 'inherit'],
    graceSeconds,
  });
}

export function startPortalService(host: string, port: number): Promise<Service> {
  // Next's standard output is a banner, with an address that may not be the public one.
  const args = [NEXT_CLI, 'start', '--hostname', host, '--port', String(port)];
  return supervise('The portal', () => startNode(args, 'ignore', 3));
}

/** A larger young generation, since nearly all that a worker allocates lasts for one audit. */
export const WORKER_HEAP = '--max-semi-space-size=24';

export function startWorkerService(health?: Address): Promise<Service> {
  const args = [WORKER_HEAP, join(CHECKOUT, 'bin/worker.mjs'), ...(health ? [health.host, String(health.port)] : [])];
  return supervise('The worker', () => startNode(args, 'inherit', 8));
}

export function startGatewayService({ host, port }: Address, url: string, launch: string): Promise<Service> {
  // A larger young generation, since nearly all that it allocates lasts for one call.
  const args = ['--min-semi-space-size=16', join(CHECKOUT, 'bin/gateway.mjs'), host, String(port), url, launch];
  return supervise('The gateway', () => startNode(args, 'inherit', 8));
}
