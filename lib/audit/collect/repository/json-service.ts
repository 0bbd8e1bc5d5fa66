import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { HOUR, MINUTE, now } from '@/lib/platform/clock';
import { messageOf } from '@/lib/platform/errors';
import { createHttpClient } from '@/lib/platform/http/client';
import type { InspectOptions } from '../inspect-context';
import { MEGABYTE } from '../limits';
import { outageOf } from '../outages';
import { parseJson } from '../parse-json';

export interface ServiceAddress {
  title: string;
  url: string;
  headers?: Record<string, string>;
  /** The setting that holds its token, and the token. */
  token?: { setting: string; value: string | null };
}

/** A REST service that pages by Link headers. What cannot be had is thrown, in words for a report. */
export interface JsonService {
  /** Null when the service says that there is no such thing. */
  get<Value>(route: string, schema: z.ZodType<Value>): Promise<Value | null>;
  list<Item>(route: string, schema: z.ZodType<Item>, pages: number): Promise<{ items: Item[]; more: boolean } | null>;
  close(): Promise<void>;
}

const TIMEOUT_MS = 5000;
const WORTH_WAITING_MS = 2000;
const ABSENT = [404, 410, 451];

/** How long it asks to be left alone, or null when this is no throttling. */
function throttledFor({ status, headers }: Response, body: string): number | null {
  if (status !== 403 && status !== 429) return null;
  const [after, reset] = [headers.get('retry-after'), Number(headers.get('x-ratelimit-reset'))];
  if (after !== null) return /^\d+$/.test(after) ? Number(after) * 1000 : MINUTE;
  if (headers.get('x-ratelimit-remaining') === '0') return Math.max(reset * 1000 - now().getTime() || 0, MINUTE);
  return status === 429 || /rate limit/i.test(body) ? MINUTE : null;
}

export function jsonService({ title, url, headers, token }: ServiceAddress, options: InspectOptions): JsonService {
  const { origin } = new URL(url);
  const { signal, cacheDir } = options;
  const outage = outageOf([url, token?.value ?? null], cacheDir);
  const client = createHttpClient({
    allowedRanges: options.allowedRanges,
    timeoutMs: TIMEOUT_MS,
    maxBytes: 32 * MEGABYTE,
    ...(token?.value && { credentials: { origin, headers: { authorization: `Bearer ${token.value}` } } }),
  });
  async function giveUp(reason: string, forMs?: number): Promise<never> {
    signal?.throwIfAborted();
    await outage.begin(reason, forMs);
    throw new Error(reason);
  }

  async function ask(address: string, mayRetry = true): Promise<{ body: string; next?: string } | null> {
    const known = await outage.reason();
    if (known) throw new Error(known);
    const [response, body] = await client
      .fetch(address, { headers, signal })
      .then(async (answer) => [answer, await answer.text()] as const)
      .catch((error: unknown) => giveUp(`${title} could not be reached. ${messageOf(error)}`));
    const { status } = response;
    if (response.ok) return { body, next: /<([^>]+)>;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1] };
    if (ABSENT.includes(status)) return null;
    const wait = throttledFor(response, body);
    if (mayRetry && (wait === null ? status >= 500 : wait <= WORTH_WAITING_MS)) {
      await sleep(wait ?? 0, undefined, { signal });
      return ask(address, false);
    }
    if (wait !== null) {
      const advice = token && !token.value ? ` Set ${token.setting} for a higher limit.` : '';
      return giveUp(`${title}’s rate limit is used up.${advice}`, Math.min(Math.max(wait, MINUTE), HOUR));
    }
    if (status === 401 && token?.value) return giveUp(`${title} refused the token. Check ${token.setting}.`);
    const answered = `${title} answered HTTP ${status}.`;
    return status >= 500 ? giveUp(answered, MINUTE) : Promise.reject(new Error(answered));
  }

  function read<Value>(body: string, schema: z.ZodType<Value>): Value {
    const value = parseJson(body, schema);
    if (value === undefined) throw new Error(`${title} sent an answer that could not be read.`);
    return value;
  }

  const addressOf = (route: string): string => url.replace(/\/$/, '') + route;
  return {
    async get(route, schema) {
      const answer = await ask(addressOf(route));
      return answer && read(answer.body, schema);
    },
    async list<Item>(route: string, schema: z.ZodType<Item>, pages: number) {
      const items: Item[] = [];
      let next: string | undefined = addressOf(route);
      for (let page = 0; page < pages && next?.startsWith(`${origin}/`); page++) {
        const answer = await ask(next);
        if (!answer) return page === 0 ? null : { items, more: true };
        items.push(...read(answer.body, schema.array()));
        next = answer.next;
      }
      return { items, more: next !== undefined };
    },
    close: client.close,
  };
}
