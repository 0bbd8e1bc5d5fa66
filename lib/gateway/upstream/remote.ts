import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type FetchLike,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { LIST_LIMITS } from '@/lib/audit/collect/limits';
import { endpointOf, type Endpoint } from '@/lib/audit/collect/mcp/endpoint';
import { DAY } from '@/lib/platform/clock';
import { createHttpClient } from '@/lib/platform/http/client';
import { waitAtMost } from '@/lib/platform/wait';
import { httpFailure } from './failures';
import { readAnswers } from './read-answers';
import type { Upstream } from './upstream';

const GOODBYE_WAIT_MS = 1000;

/** The approved address, through the address guard. */
export const remoteUpstream: Upstream = async (request) => {
  const { snapshot, allowedRanges } = request.route;
  const { source } = snapshot.settings;
  if (source.type !== 'remote') throw new TypeError('Not a remote server.');
  const endpoint = (): Endpoint => endpointOf(source.url, request.credentials, 'portal');
  const { url } = endpoint();
  const http = createHttpClient({
    allowedRanges,
    // Streams stay open. Each request has a time limit of its own, in `Connection`.
    timeoutMs: DAY,
    maxBytes: LIST_LIMITS.bytes,
    countsEachBody: true,
    // A redirect would carry a call to an address that nobody approved. The SDK follows those within the origin.
    keepsRedirects: true,
    // Read for each request, because a token may be renewed while the connection lasts.
    get credentials() {
      return { origin: url.origin, headers: endpoint().headers };
    },
  });
  const fetch: FetchLike = async (target, init) => {
    const isCall =
      transport instanceof StreamableHTTPClientTransport && transport.protocolVersion && init?.method === 'POST';
    const response = isCall
      ? await readAnswers(
          await http.post(new URL(target), { ...init, headers: new Headers(init.headers), body: String(init.body) }),
          (message) => transport.onmessage?.(message as JSONRPCMessage),
        )
      : await http.fetch(target, init);
    if (init?.method !== 'POST' || (response.status !== 401 && response.status !== 403)) return response;
    await response.body?.cancel();
    throw httpFailure(response.status);
  };

  const transport: Transport =
    snapshot.listing.transport === 'sse' || source.transport === 'sse'
      ? new SSEClientTransport(url, { fetch })
      : new StreamableHTTPClientTransport(url, { fetch });
  const close = transport.close.bind(transport);
  transport.close = async () => {
    if (transport instanceof StreamableHTTPClientTransport) {
      const goodbye = transport.terminateSession().catch(() => {});
      await waitAtMost(goodbye, GOODBYE_WAIT_MS);
    }
    await close();
    await http.close();
  };
  return transport;
};
