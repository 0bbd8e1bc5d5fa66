import type { Readable } from 'node:stream';
import { createGuardedRoutes, type AddressPolicy, type TlsOptions } from './guarded-route';
import { explainNetworkError, OutboundError } from './outbound-error';
import { sendOnce, type RawReply, type RawRequest } from './send-once';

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
const WITHOUT_BODY = [204, 205, 304];
const FOR_FIRST_ORIGIN = ['authorization', 'cookie', 'host'];

/** The one way out of Gatehouse. Make one for each piece of work, and close it after. */
export function createHttpClient(options: HttpClientOptions): HttpClient {
  const routes = createGuardedRoutes(options, options.tls);
  let bytesRead = 0;

  async function follow(first: URL, init: RequestInit, signal: AbortSignal): Promise<RawReply> {
    let url = first;
    let method = init.method?.toUpperCase() ?? 'GET';
    let body = (init.body ?? undefined) as RawRequest['body'];
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const headers = new Headers(init.headers);
      if (url.origin !== first.origin) FOR_FIRST_ORIGIN.forEach((name) => headers.delete(name));
      if (url.origin === options.credentials?.origin) {
        for (const [name, value] of Object.entries(options.credentials.headers)) headers.set(name, value);
      }
      const reply = await sendOnce(await routes.to(url), url, {
        method,
        body,
        headers: Object.fromEntries(headers),
        signal,
      });
      const { location } = reply.headers;
      if (options.keepsRedirects || !REDIRECT_STATUSES.includes(reply.status) || location === undefined) return reply;
      reply.body.destroy();
      url = redirectTarget(url, String(location));
      options.onRedirect?.(url);
      if (reply.status === 303) [method, body] = ['GET', undefined];
    }
    throw new OutboundError('redirect', `${first.host} redirected more than ${MAX_REDIRECTS} times.`);
  }

  function bounded(body: Readable, host: string, finish: () => void): ReadableStream {
    const chunks: AsyncIterator<Uint8Array> = body[Symbol.asyncIterator]();
    let bodyBytes = 0;
    let cancelled = false;
    return new ReadableStream({
      async pull(controller) {
        try {
          const { done, value } = await chunks.next();
          if (cancelled) return;
          if (done) {
            finish();
            return controller.close();
          }
          bytesRead += value.byteLength;
          bodyBytes += value.byteLength;
          if ((options.countsEachBody ? bodyBytes : bytesRead) <= options.maxBytes) return controller.enqueue(value);
          body.destroy();
          throw tooLarge(host, options.maxBytes);
        } catch (error) {
          if (cancelled) return;
          finish();
          const explained = explainNetworkError(error, host);
          options.onCutShort?.(explained);
          throw explained;
        }
      },
      cancel() {
        cancelled = true;
        finish();
        body.destroy();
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
        const request = {
          ...{ origin: url.origin, path: url.pathname + url.search, method: 'POST', headers, body, signal },
          ...{ headersTimeout: timeoutMs, bodyTimeout: timeoutMs },
        };
        const sent = routes.to(url).then((route) => route.request(request));
        const reply = await (signal ? unlessAborted(sent, signal) : sent);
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
        const { status, headers, body } = await unlessAborted(follow(url, init, controller.signal), controller.signal);
        const head = { status, headers: pairsOf(headers) };
        if (!WITHOUT_BODY.includes(status)) return new Response(bounded(body, url.host, finish), head);
        body.destroy();
        finish();
        return new Response(null, head);
      } catch (error) {
        finish();
        throw init.signal?.aborted ? error : explainNetworkError(error, url.host);
      }
    },
    close: routes.destroy,
  };
}

/** Undici heeds a signal only once it has a connection, and a lookup, a handshake or a proxy may hang before that. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

function pairsOf(headers: RawReply['headers']): [string, string][] {
  return Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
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
