import { setTimeout as pause } from 'node:timers/promises';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { createHttpClient, type HttpClient, type HttpClientOptions } from '@/lib/platform/http/client';
import { FIXES } from '../fixes';
import { LIST_LIMITS } from '../limits';

/** Ends the probes. Those that have not finished are skipped, with this message. */
export class ProbesStopped extends Error {}

/** The way that all probes of one server take: one request at a time, and none after a 429. */
export interface Wire {
  /** Never follows a redirect. */
  send: HttpClient['fetch'];
  /** Follows redirects, so it is only for requests without a credential. */
  browse: HttpClient['fetch'];
  close(): Promise<void>;
}

const MAX_REQUESTS = 80;
const UNPACED_REQUESTS = 5;
const PAUSE_MS = 100;
const MAX_WAIT_MS = 15_000;

export function clientOptions({ allowedRanges, surface, timeoutMs }: CollectOptions): HttpClientOptions {
  const limits = { timeoutMs: Math.min(timeoutMs, MAX_WAIT_MS), maxBytes: 4 * LIST_LIMITS.bytes };
  return { allowedRanges, allowHint: FIXES[surface].range, ...limits };
}

export function openWire(options: CollectOptions, paced: boolean): Wire {
  const { signal } = options;
  const direct = createHttpClient({ ...clientOptions(options), keepsRedirects: true });
  const following = createHttpClient(clientOptions(options));
  const throttled = new Set<string>();
  let sent = 0;

  const through =
    (http: HttpClient): HttpClient['fetch'] =>
    async (url, init) => {
      const { host } = new URL(url);
      const slowDown = `${host} answered HTTP 429, so the probes stopped. Try again later.`;
      if (throttled.has(host)) throw new ProbesStopped(slowDown);
      if (++sent > MAX_REQUESTS) throw new ProbesStopped(`The probes stopped after ${MAX_REQUESTS} requests.`);
      if (paced && sent > UNPACED_REQUESTS) await pause(PAUSE_MS, undefined, { signal });
      const response = await http.fetch(url, { ...init, signal });
      if (response.status !== 429) return response;
      throttled.add(host);
      await discard(response);
      throw new ProbesStopped(slowDown);
    };
  return {
    send: through(direct),
    browse: through(following),
    close: async () => void (await Promise.all([direct.close(), following.close()])),
  };
}

export async function discard(response: Response): Promise<void> {
  await response.body?.cancel().catch(() => {});
}

export const isEventStream = (response: Response): boolean =>
  /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
