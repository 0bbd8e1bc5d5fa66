import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

/** Answers one of Node's requests with a handler that speaks the web's, as the MCP SDK's does. */
export async function relay(
  handler: { fetch(request: Request): Promise<Response> },
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { method, headers } = request;
  const body = method === 'POST' ? Readable.toWeb(request) : undefined;
  const answer = await handler.fetch(new Request(url, { method, headers, body, duplex: 'half' } as RequestInit));
  response.writeHead(answer.status, Object.fromEntries(answer.headers));
  await pipeline(answer.body ? Readable.fromWeb(answer.body as never) : [], response);
}
