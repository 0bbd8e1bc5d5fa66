import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { createHttpClient } from '@/lib/platform/http/client';
import type { InspectOptions } from '../../inspect-context';
import { MEGABYTE } from '../../limits';
import { parseJson } from '../../parse-json';
import { ADVISORY_ID, entriesOf, type Entry, type Query } from './record';

export const hitSchema = z.object({ id: z.string().regex(ADVISORY_ID), modified: z.string().default('') });
export type Hit = z.infer<typeof hitSchema>;

const batchSchema = z.object({
  results: z.array(z.object({ vulns: z.array(hitSchema).nullish(), next_page_token: z.string().nullish() })),
});

/** OSV takes 1,000, but answers half as many well within the deadline. */
const BATCH = 500;
const MAX_PAGES = 50;
const TIMEOUT_MS = 8000;
const ATTEMPTS = 3;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

export interface OsvClient {
  /** The records that affect each package, in the same order. */
  hitsOf(queries: readonly Query[]): Promise<Hit[][]>;
  entriesOf(id: string): Promise<Entry[]>;
  close(): Promise<void>;
}

function pauseAfter(response: Response, attempt: number): number {
  const asked = response.headers.get('retry-after') ?? '';
  const wait = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? FIRST_PAUSE_MS * 2 ** (attempt - 1) : Math.max(0, wait);
}

export function createOsvClient({ sources, allowedRanges, signal }: InspectOptions): OsvClient {
  const http = createHttpClient({ allowedRanges, timeoutMs: TIMEOUT_MS, maxBytes: 500 * MEGABYTE });
  const base = sources.urls.osv.replace(/\/+$/, '');

  async function ask<Value>(route: string, schema: z.ZodType<Value>, body?: unknown): Promise<Value> {
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    for (let attempt = 1; ; attempt++) {
      const response = await http.fetch(`${base}${route}`, { ...(body !== undefined && post), signal });
      if (response.ok) return parseJson(await response.text(), schema) ?? malformed();
      await response.body?.cancel();
      const pause = pauseAfter(response, attempt);
      const mayPass = response.status === 429 || response.status >= 500;
      if (!mayPass || attempt === ATTEMPTS || pause > LONGEST_PAUSE_MS) {
        throw new Error(`It answered with status ${response.status}.`);
      }
      await sleep(pause, undefined, { signal });
    }
  }

  async function hitsOfBatch(queries: readonly Query[]): Promise<Hit[][]> {
    const all = queries.map((query) => ({ query, hits: [] as Hit[], token: '' }));
    for (let page = 0, open = all; open.length > 0; page++, open = open.filter(({ token }) => token)) {
      if (page === MAX_PAGES) throw new Error(`Its answer had over ${MAX_PAGES} pages.`);
      const { results } = await ask('/v1/querybatch', batchSchema, {
        queries: open.map(({ query: { ecosystem, name, version }, token }) => ({
          ...{ package: { ecosystem, name }, version },
          ...(token && { page_token: token }),
        })),
      });
      if (results.length !== open.length) malformed();
      open.forEach((asked, position) => {
        asked.hits = asked.hits.concat(results[position]?.vulns ?? []);
        asked.token = results[position]?.next_page_token ?? '';
      });
    }
    return all.map(({ hits }) => hits);
  }

  return {
    async hitsOf(queries) {
      const hits: Hit[][] = [];
      for (let at = 0; at < queries.length; at += BATCH)
        hits.push(...(await hitsOfBatch(queries.slice(at, at + BATCH))));
      return hits;
    },
    entriesOf: async (id) => entriesOf(await ask(`/v1/vulns/${encodeURIComponent(id)}`, z.unknown())) ?? malformed(),
    close: http.close,
  };
}

function malformed(): never {
  throw new Error('Its answer was not in OSV’s format. Check GATEHOUSE_OSV_URL.');
}
