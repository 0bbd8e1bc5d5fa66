import { fetch as undiciFetch, type Dispatcher, type Response as UndiciResponse } from 'undici';
import { createGuardedRoutes, type AddressPolicy, type TlsOptions } from './guarded-route';
import { explainNetworkError, OutboundError } from './outbound-error';

export interface HttpClientOptions extends AddressPolicy {
  /** For each request, from its start to the end of its body. */
  timeoutMs: number;
  /** For all bodies that this client reads, after decompression. */
  maxBytes: number;
  /** For a client that lives long: `maxBytes` holds for each body. */
  countsEachBody?: boolean;
  /** Headers that go to this origin and no other. */
  credentials?: { origin: string; headers: Record<string, string> };
  /** Hears of a body that was cut short, for callers whose stream is read by a library that swallows errors. */
  onCutShort?: (error: OutboundError) => void;
  /** Hears where a request is sent on to. */
  onRedirect?: (target: URL) => void;
  /** Hands back a redirect as it came, instead of following it. */
  keepsRedirects?: boolean;
  tls?: TlsOptions;
}

export interface PlainReply {
  status: number;
  headers: Record<string, string>;
  /** Must be read to its end. */
  text: AsyncIterable<string>;
}

export interface HttpClient {
  /** For a hot path: no web streams, redirects or compression. `maxBytes` holds for each body, `timeoutMs` for a silence. */
  post(url: URL, init: { headers: Headers; body: string; signal?: AbortSignal | null }): Promise<PlainReply>;
  /** Like `fetch`, for text bodies. Follows redirects, sends a Host header as given, and fails with an OutboundError. */
  fetch(url: string | URL, init?: RequestInit): Promise<Response>;
  /** Drops every connection. */
  close(): Promise<void>;
}

const MAX_REDIRECTS = 5;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const AMBIENT_CREDENTIALS = ['authorization', 'cookie'];

/** The one way out of Gatehouse. Make one for each piece of work, and close it after. */
export function createHttpClient(options: HttpClientOptions): HttpClient {
  const routes = createGuardedRoutes(options, options.tls);
  let bytesRead = 0;

  async function follow(first: URL, init: RequestInit, signal: AbortSignal): Promise<UndiciResponse> {
    let url = first;
    let { method = 'GET', body } = init;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const headers = new Headers(init.headers);
      if (!headers.has('user-agent')) headers.set('user-agent', 'Gatehouse');
      if (url.origin !== first.origin) AMBIENT_CREDENTIALS.forEach((name) => headers.delete(name));
      if (url.origin === options.credentials?.origin) {
        for (const [name, value] of Object.entries(options.credentials.headers)) headers.set(name, value);
      }
      const response = await undiciFetch(url, {
        method,
        body: body as string | undefined,
        headers: [...headers],
        signal,
        redirect: 'manual',
        dispatcher: withHost(await routes.to(url), url.origin === first.origin ? headers.get('host') : null),
      });
      const location = response.headers.get('location');
      if (options.keepsRedirects || !REDIRECT_STATUSES.includes(response.status) || location === null) return response;
      await response.body?.cancel();
      url = redirectTarget(url, location);
      options.onRedirect?.(url);
      if (response.status === 303) [method, body] = ['GET', undefined];
    }
    throw new OutboundError('redirect', `${first.host} redirected more than ${MAX_REDIRECTS} times.`);
  }

  function bounded(response: UndiciResponse, host: string, finish: () => void): ReadableStream | null {
    const reader = response.body?.getReader();
    if (!reader) {
      finish();
      return null;
    }
    let bodyBytes = 0;
    return new ReadableStream({
      async pull(controller) {
        try {
          const { done, value } = await reader.read();
          if (done) {
            finish();
            return controller.close();
          }
          bytesRead += value.byteLength;
          bodyBytes += value.byteLength;
          if ((options.countsEachBody ? bodyBytes : bytesRead) <= options.maxBytes) return controller.enqueue(value);
          await reader.cancel();
          throw tooLarge(host, options.maxBytes);
        } catch (error) {
          finish();
          const explained = explainNetworkError(error, host);
          options.onCutShort?.(explained);
          throw explained;
        }
      },
      cancel() {
        finish();
        return reader.cancel();
      },
    });
  }

  async function* textOf(body: AsyncIterable<Uint8Array>, host: string): AsyncIterable<string> {
    const decoder = new TextDecoder();
    let bytes = 0;
    try {
      for await (const chunk of body) {
        if ((bytes += chunk.byteLength) > options.maxBytes) throw tooLarge(host, options.maxBytes);
        yield decoder.decode(chunk, { stream: true });
      }
    } catch (error) {
      throw explainNetworkError(error, host);
    }
  }

  return {
    async post(url, { headers: given, body, signal }) {
      const headers: Record<string, string> = { 'user-agent': 'Gatehouse', ...Object.fromEntries(given) };
      const { credentials, timeoutMs } = options;
      if (url.origin === credentials?.origin) {
        for (const [name, value] of Object.entries(credentials.headers)) headers[name.toLowerCase()] = value;
      }
      try {
        const reply = await (
          await routes.to(url)
        ).request({
          ...{ origin: url.origin, path: url.pathname + url.search, method: 'POST', headers, body, signal },
          ...{ headersTimeout: timeoutMs, bodyTimeout: timeoutMs },
        });
        const flat = Object.entries(reply.headers).map(([name, value]) => [name, String(value)]);
        return { status: reply.statusCode, headers: Object.fromEntries(flat), text: textOf(reply.body, url.host) };
      } catch (error) {
        throw signal?.aborted ? error : explainNetworkError(error, url.host);
      }
    },
    async fetch(target, init = {}) {
      const url = new URL(target);
      const controller = new AbortController();
      const late = (): OutboundError =>
        new OutboundError('timeout', `${url.host} did not answer within ${options.timeoutMs / 1000} s.`);
      const timer = setTimeout(() => controller.abort(late()), options.timeoutMs).unref();
      const abort = (): void => controller.abort(init.signal?.reason);
      const finish = (): void => {
        clearTimeout(timer);
        init.signal?.removeEventListener('abort', abort);
      };
      init.signal?.addEventListener('abort', abort);
      try {
        init.signal?.throwIfAborted();
        if (!isWeb(url)) throw new OutboundError('address-refused', 'Only http and https addresses are reached.');
        const response = await follow(url, init, controller.signal);
        const { status, headers } = response;
        return new Response(bounded(response, url.host, finish), { status, headers: [...headers] });
      } catch (error) {
        finish();
        throw init.signal?.aborted ? error : explainNetworkError(error, url.host);
      }
    },
    close: routes.destroy,
  };
}

/** `fetch` drops a Host header. The connection still goes to the URL's own address. */
function withHost(route: Dispatcher, host: string | null): Dispatcher {
  if (host === null) return route;
  return route.compose((dispatch) => (request, handler) => {
    return dispatch({ ...request, headers: { ...(request.headers as Record<string, string>), host } }, handler);
  });
}

function tooLarge(host: string, maxBytes: number): OutboundError {
  return new OutboundError('too-large', `${host} sent more than ${maxBytes.toLocaleString('en')} bytes.`);
}

function isWeb(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'http:';
}

function redirectTarget(from: URL, location: string): URL {
  const target = URL.canParse(location, from.href) ? new URL(location, from) : null;
  if (!target || !isWeb(target) || target.username || target.password) {
    throw new OutboundError('redirect', `${from.host} redirected to something that is not a plain web address.`);
  }
  if (from.protocol === 'https:' && target.protocol === 'http:') {
    throw new OutboundError('redirect', `${from.host} redirected from https to http, which is not followed.`);
  }
  return target;
}
