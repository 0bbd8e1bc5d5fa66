import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { relay } from '@/lib/platform/http/relay';
import { decoyServer } from './decoy-server';
import { DECOY_KINDS, decoyName } from './kinds';

/** Serves each decoy at /mcp/NAME, in both eras, for a gateway that is not ours. */
export async function serveDecoys(host: string, port: number): Promise<Server> {
  const handlers = new Map(
    DECOY_KINDS.map((kind) => [`/mcp/${decoyName(kind)}`, createMcpHandler(() => decoyServer(kind))]),
  );

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '/', 'http://decoy.example.test');
    const handler = handlers.get(url.pathname.replace(/\/$/, ''));
    if (!handler || request.headers.origin) return void response.writeHead(handler ? 403 : 404).end();
    await relay(handler, url, request, response);
  }

  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(port, host), 'listening');
  return server;
}
