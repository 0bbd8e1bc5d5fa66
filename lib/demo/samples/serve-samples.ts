import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { relay } from '@/lib/platform/http/relay';
import { findDemoState, readDemoState, writeDemoState, type SampleState } from '../state';
import { auditKey, gatewayKey, SAMPLE_HOST, sampleUrl } from './access';
import { SAMPLE_NAMES, type SampleName } from './fleet';
import { sampleServer } from './sample-server';

/** Below the range that the system hands out by itself, so that the port is still free at the next start. */
const PORTS = [20_000, 32_000] as const;

/** The status with which a careful server refuses the request, unless a quirk lets it in. */
function refusalOf({ headers }: IncomingMessage, url: URL, name: SampleName, state: SampleState): number | null {
  const { host, origin = url.origin, authorization } = headers;
  if (host !== url.host || (origin !== url.origin && !state.quirks.includes('any-origin'))) return 403;
  if (!authorization) return 401;
  const isIssued = [auditKey(name, state.rotations), gatewayKey(name)].includes(authorization);
  return isIssued || state.quirks.includes('any-key') ? null : 401;
}

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { port, samples } = await readDemoState(db());
  const name = SAMPLE_NAMES.find((one) => request.url?.split('?')[0] === `/${one}/mcp`);
  const state = name && samples[name];
  if (!state) return void response.writeHead(404).end();
  if (state.quirks.includes('offline')) return void response.writeHead(503).end();
  const url = new URL(sampleUrl(port, name));
  const refusal = refusalOf(request, url, name, state);
  if (refusal) return void response.writeHead(refusal).end();
  await relay(
    createMcpHandler(() => sampleServer(name, state.quirks)),
    url,
    request,
    response,
  );
}

/** Approvals and credentials are bound to the samples' address, so a recorded port is the only one that will do. */
async function listen(server: Server, recorded: number | undefined): Promise<number> {
  for (;;) {
    const port = recorded ?? randomInt(...PORTS);
    try {
      await once(server.listen(port, SAMPLE_HOST), 'listening');
      return port;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      if (!recorded) continue;
      throw new AppError(
        'conflict',
        `Another program is using port ${port}, where this demo’s sample servers listen. Stop it, or give --data-dir a new folder for a fresh demo.`,
      );
    }
  }
}

/** Serves every sample on one loopback port, and makes the database a demo's if it is not yet. Returns how to stop. */
export async function serveSamples(): Promise<() => void> {
  const recorded = (await findDemoState(db()))?.port;
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  const port = await listen(server, recorded);
  if (!recorded) await writeDemoState(db(), { port, samples: {} });
  return () => server.close().closeAllConnections();
}
