import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { isIP, type AddressInfo } from 'node:net';
import { INTERNAL_ERROR, INVALID_REQUEST } from '@modelcontextprotocol/server';
import { loadHashKey } from '@/lib/calls/hash-payload';
import { flushEvents } from '@/lib/calls/writer';
import { log } from '@/lib/platform/log';
import { endGatewayBeat, GATEWAY_BEAT_MS, recordGatewayBeat } from '../enforcement/heartbeat';
import { RpcError } from '../rpc';
import { handleRequest } from './handle-request';
import { Reply } from './reply';
import { Sessions } from './sessions';

export interface GatewayAddress {
  host: string;
  /** 0 takes any free one. */
  port: number;
  /** The address that clients use, if it is not the one listened on. */
  url?: string | null;
  /** Lets a launcher tell its own gateway from another that took the port first. */
  launch?: string;
}

export interface RunningGateway {
  url: string;
  close(): Promise<void>;
}

const ENDPOINT = /^\/mcp\/([^/?]+)\/?(?:\?|$)/;
/** Longer than a load balancer's, so that the gateway never closes a connection that one is about to use. */
const IDLE_CONNECTION_MS = 65_000;

function serverNameIn(path: string): string | null {
  try {
    const name = decodeURIComponent(ENDPOINT.exec(path)?.[1] ?? '');
    return name && name.length <= 500 && !name.includes('\0') ? name : null;
  } catch {
    return null;
  }
}

/** A web page elsewhere, or a name that was pointed at this machine, gets nothing. An IP address cannot be rebound. */
function isForeign({ headers: { host = '', origin } }: IncomingMessage, own: URL): boolean {
  const name = host.toLowerCase().replace(/:\d+$/, '');
  const isOwnHost = name === own.hostname || name === 'localhost' || isIP(name.replace(/^\[|\]$/g, '')) > 0;
  return !isOwnHost || (origin !== undefined && origin !== own.origin && origin !== `http://${host}`);
}

export async function startGateway({ host, port, url: givenUrl, launch }: GatewayAddress): Promise<RunningGateway> {
  await loadHashKey();
  const server = createServer({ keepAliveTimeout: IDLE_CONNECTION_MS, requestTimeout: 60_000 });
  await once(server.listen(port, host), 'listening');
  const url = givenUrl ?? `http://${isIP(host) === 6 ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const [own, sessions, id] = [new URL(url), new Sessions(), randomUUID()];

  server.on('request', (request, response) => {
    const reply = new Reply(response);
    const refuse = (status: number, message: string): void =>
      reply.fail(null, new RpcError(INVALID_REQUEST, message), status);
    if (['/health', `/health?launch=${launch}`].includes(request.url ?? ''))
      return void response.writeHead(200, { 'content-type': 'text/plain' }).end('ok');
    if (isForeign(request, own)) return refuse(403, `Call the gateway as ${own.origin}, or set GATEHOUSE_GATEWAY_URL.`);
    const name = serverNameIn(request.url ?? '');
    if (!name) return refuse(404, 'An endpoint is /mcp/ and then the server’s name.');
    handleRequest(sessions, name, request, reply).catch((error: unknown) => {
      log.error({ err: error }, 'The gateway failed on a request');
      reply.fail(null, new RpcError(INTERNAL_ERROR, 'The gateway failed. Its log says why.'), 500);
    });
  });

  const beat = (): Promise<void> =>
    recordGatewayBeat(id, url).catch((error: unknown) => log.warn({ err: error }, 'The gateway’s heartbeat was lost'));
  await beat();
  const beating = setInterval(beat, GATEWAY_BEAT_MS);

  async function close(): Promise<void> {
    clearInterval(beating);
    server.close();
    await Promise.all([sessions.close(), endGatewayBeat(id).catch(() => {})]);
    await flushEvents();
    server.closeAllConnections();
  }
  return { url, close };
}
