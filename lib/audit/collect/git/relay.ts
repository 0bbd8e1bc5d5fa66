import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { messageOf } from '@/lib/platform/errors';
import { createHttpClient } from '@/lib/platform/http/client';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { MEGABYTE } from '../limits';
import { GIT_TIMEOUT_MS } from './run-git';

export interface GitOptions extends CollectOptions {
  /** For the download. */
  maxBytes?: number;
}

const MAX_DOWNLOAD = 256 * MEGABYTE;
const [REFS, PACK] = ['/info/refs?service=git-upload-pack', '/git-upload-pack'];
const FORWARDED = ['accept', 'content-type', 'content-encoding', 'git-protocol', 'user-agent'];

/**
 * Git cannot be held to the address guard, so it talks only to this relay on loopback. The relay passes the two
 * requests of a smart HTTP fetch to the guarded client, and git never learns the address or its credentials.
 */
export async function withRelay<T>(url: string, options: GitOptions, work: (remote: string) => Promise<T>): Promise<T> {
  const { address, authorization } = splitAddress(url);
  const { host, origin } = new URL(address);
  let base = address;
  let failure: CollectError | undefined;
  const client = createHttpClient({
    allowedRanges: options.allowedRanges,
    allowHint: FIXES[options.surface].range,
    timeoutMs: GIT_TIMEOUT_MS,
    maxBytes: options.maxBytes ?? MAX_DOWNLOAD,
    ...(authorization && { credentials: { origin, headers: { authorization } } }),
    // As git does, later requests go where the first was sent on to.
    onRedirect: ({ href }) => void (href.endsWith(REFS) && (base = href.slice(0, -REFS.length))),
  });

  async function forward(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers = FORWARDED.flatMap((name): [string, string][] =>
      request.headers[name] ? [[name, String(request.headers[name])]] : [],
    );
    const post = route === PACK && { method: 'POST', body: new Uint8Array(await buffer(request)) };
    const late = new AbortController();
    const silent = new CollectError('timeout', `${host} did not answer within ${options.timeoutMs / 1000} s.`);
    const timer = setTimeout(() => late.abort(silent), options.timeoutMs);
    const answer = await client
      .fetch(base + route, { headers, signal: late.signal, ...post })
      .finally(() => clearTimeout(timer));
    const type = answer.headers.get('content-type') ?? '';
    if (!answer.ok || !answer.body || !type.startsWith('application/x-git-upload-pack-')) {
      throw refusalOf(address, answer.status);
    }
    response.writeHead(200, { 'content-type': type });
    const chunks = answer.body as unknown as AsyncIterable<Uint8Array>;
    async function* noting(): AsyncGenerator<Uint8Array> {
      try {
        yield* chunks;
      } catch (error) {
        throw (failure ??= faultOf(error));
      }
    }
    // Git may hang up once it has what it needs.
    await pipeline(noting(), response).catch(() => {});
  }

  const prefix = `/${randomUUID()}`;
  const server = createServer((request, response) => {
    const route = [REFS, PACK].find((known) => request.url === prefix + known);
    if (!route) return void response.writeHead(404).end();
    forward(route, request, response).catch((error: unknown) => {
      failure ??= faultOf(error);
      response.writeHead(502).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`);
  } catch (error) {
    options.signal?.throwIfAborted();
    throw failure ?? error;
  } finally {
    server.close().closeAllConnections();
    await client.close();
  }
}

/** The address without its credentials, and the header that carries them. */
export function splitAddress(given: string): { address: string; authorization: string | null } {
  const text = given.replace(/^git\+/, '');
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new CollectError('unsupported', 'A repository is fetched only over https or http. Give its https address.');
  }
  const { origin, pathname, username, password } = new URL(text);
  const decoded = `${username}:${password}`.replace(/%([0-9a-f]{2})/gi, (_, hex) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  const authorization = username || password ? `Basic ${Buffer.from(decoded, 'latin1').toString('base64')}` : null;
  return { address: origin + pathname.replace(/\/$/, ''), authorization };
}

function refusalOf(address: string, status: number): CollectError {
  if ([401, 403, 404].includes(status)) {
    const message = `${address} does not exist or is private (HTTP ${status}). Check the address, or put a token in it: https://USER:TOKEN@HOST/PATH.`;
    return new CollectError(status === 404 ? 'install-failed' : 'needs-credentials', message);
  }
  if (status >= 400) return new CollectError('unreachable', `${address} answered HTTP ${status}. Try again later.`);
  return new CollectError('unsupported', `${address} does not answer as a Git repository. Give its clone address.`);
}

function faultOf(error: unknown): CollectError {
  if (error instanceof CollectError) return error;
  const codes = ['address-refused', 'too-large', 'timeout'] as const;
  const code = codes.find((known) => error instanceof OutboundError && error.fault === known);
  return new CollectError(code ?? 'unreachable', messageOf(error));
}
