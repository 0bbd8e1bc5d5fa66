import {
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Credentials, Source } from '@/lib/audit/model/launch';
import { createHttpClient } from '@/lib/platform/http/client';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { waitAtMost } from '@/lib/platform/wait';
import { asCollectError, CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { LIST_LIMITS, tooMuchOutput } from '../limits';
import { withDeadline, type Deadline } from './deadline';
import { endpointOf } from './endpoint';
import { listCatalogue, type LiveListing } from './list-catalogue';
import { openSession, type Era } from './session';

type RemoteSource = Extract<Source, { type: 'remote' }>;
interface Attempt {
  transport: 'streamable-http' | 'sse';
  era: Era;
}

/** The second is for older servers that break on `server/discover` instead of refusing it. */
const ATTEMPTS: Attempt[] = [
  { transport: 'streamable-http', era: 'auto' },
  { transport: 'streamable-http', era: 'legacy' },
  { transport: 'sse', era: 'legacy' },
];
const GOODBYE_WAIT_MS = 1000;

export function listRemote(
  source: RemoteSource,
  credentials: Credentials,
  options: CollectOptions,
): Promise<LiveListing> {
  const { url, headers, identity } = endpointOf(source.url, credentials, options.surface);
  options.onProgress?.('Connecting');
  return withDeadline(options, async (deadline) => {
    const http = createHttpClient({
      allowedRanges: options.allowedRanges,
      allowHint: FIXES[options.surface].range,
      timeoutMs: options.timeoutMs + GOODBYE_WAIT_MS,
      maxBytes: LIST_LIMITS.bytes,
      credentials: { origin: url.origin, headers },
      onCutShort: (error) => error.fault === 'too-large' && deadline.fail(tooMuchOutput()),
    });
    const fetch: FetchLike = async (target, init) => {
      try {
        const response = await http.fetch(target, init);
        const denial = denialOf(response.status, identity, options.surface);
        if (denial) deadline.fail(denial);
        return response;
      } catch (error) {
        if (error instanceof OutboundError && error.fault === 'address-refused') deadline.fail(explain(error));
        throw error;
      }
    };
    try {
      return { ...(await listThrough(source.transport, url, fetch, deadline, options)), identity };
    } finally {
      await http.close();
    }
  });
}

/** Lists by the first attempt that connects. */
export async function listThrough(
  wanted: RemoteSource['transport'],
  url: URL,
  fetch: FetchLike,
  deadline: Deadline,
  { onProgress }: CollectOptions,
): Promise<Omit<LiveListing, 'identity'>> {
  let firstError: unknown;
  for (const attempt of ATTEMPTS.filter(({ transport }) => [transport, 'auto'].includes(wanted))) {
    const transport = transportTo(url, attempt.transport, fetch);
    try {
      const session = await openSession(transport, attempt.era, deadline).catch((error: unknown) => {
        deadline.signal.throwIfAborted();
        firstError ??= error;
      });
      if (!session) continue;
      onProgress?.('Listing tools');
      return { ...(await listCatalogue(session, explain)), transport: attempt.transport };
    } finally {
      await hangUp(transport, deadline);
    }
  }
  throw explain(firstError);
}

export function transportTo(url: URL, kind: Attempt['transport'], fetch: FetchLike): Transport {
  return kind === 'sse'
    ? new SSEClientTransport(url, { fetch, redirectPolicy: 'follow' })
    : new StreamableHTTPClientTransport(url, { fetch: withoutListening(fetch), redirectPolicy: 'follow' });
}

export async function hangUp(transport: Transport, deadline: Deadline): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport && !deadline.signal.aborted) {
    // Hourly audits would otherwise pile up sessions on the server.
    await waitAtMost(transport.terminateSession(), GOODBYE_WAIT_MS).catch(() => {});
  }
  await transport.close();
}

/** An audit has no use for the stream of a server's own notifications, so it is never opened. */
function withoutListening(fetch: FetchLike): FetchLike {
  return async (url, init) =>
    init?.method === 'GET' && !new Headers(init.headers).has('last-event-id')
      ? new Response(null, { status: 405 })
      : fetch(url, init);
}

function denialOf(status: number, identity: string, surface: CollectOptions['surface']): CollectError | null {
  if (status !== 401 && status !== 403) return null;
  const sent = identity === 'anonymous' ? '' : ` to the ones it was sent (${identity})`;
  const message = `Needs credentials: the server answered HTTP ${status}${sent}. ${FIXES[surface].headers}`;
  return new CollectError('needs-credentials', message);
}

function explain(error: unknown): CollectError {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (!(cause instanceof OutboundError)) continue;
    return new CollectError(cause.fault === 'redirect' ? 'unreachable' : cause.fault, cause.message);
  }
  if (error instanceof SdkHttpError) {
    const down = error.status >= 500 || error.status === 429;
    const advice = down
      ? 'Try again later.'
      : 'Check that the address is its MCP endpoint, often ending in /mcp or /sse.';
    const message = `The server answered HTTP ${error.status}. ${advice}`;
    return new CollectError(down ? 'unreachable' : 'protocol', message, String(error.data.text ?? ''));
  }
  if (error instanceof ProtocolError) {
    return new CollectError('protocol', `The server answered with error ${error.code}.`, error.message);
  }
  // The SSE transport keeps only the text of a network error.
  const unreachable = error instanceof Error && /Could not reach .*/.exec(error.message)?.[0];
  return unreachable ? new CollectError('unreachable', unreachable) : asCollectError(error);
}
