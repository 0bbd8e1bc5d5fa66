import { setTimeout as sleep } from 'node:timers/promises';
import { decode } from '@/lib/audit/import/document/decode';
import { refuse } from '@/lib/audit/import/draft';
import { tryJson } from '@/lib/audit/snapshot/json';
import { AppError } from '@/lib/platform/errors';
import type { HttpClient } from '@/lib/platform/http/client';
import type { Fetcher } from './source';

const MOST_PAGES = 5000;
const MOST_CHARACTERS = 256 * 1024 * 1024;
const PAUSES_MS = [200, 800];
const LONGEST_PAUSE_MS = 15_000;
const PASSING_STATUSES = [429, 502, 503, 504];

/** Never quotes the reply, which may echo the credential. */
function statusError(url: URL, status: number): AppError {
  const said = `${url.host} answered ${status} for ${url.pathname}.`;
  if (status === 404) return new AppError('not-found', `${said} Check the address and the kind.`);
  const isRefusal = status === 401 || status === 403;
  return new AppError('invalid', `${said} ${isRefusal ? 'Check the credential.' : 'Check the registry’s own log.'}`);
}

/** For one listing: bounds it as a whole, and tries a page again when the registry is briefly busy. */
export function createFetcher(client: HttpClient, signal: AbortSignal): Fetcher {
  const asked = new Set<string>();
  let characters = 0;

  async function get(url: URL, pauses: number[]): Promise<string> {
    const response = await client.fetch(url, { signal, headers: { accept: 'application/json, */*;q=0.5' } });
    if (response.ok) return decode(new Uint8Array(await response.arrayBuffer()));
    await response.body?.cancel();
    const [pause, ...later] = pauses;
    if (pause === undefined || !PASSING_STATUSES.includes(response.status)) throw statusError(url, response.status);
    const wished = Number(response.headers.get('retry-after')) * 1000 || 0;
    await sleep(Math.min(Math.max(pause, wished), LONGEST_PAUSE_MS), null, { signal });
    return get(url, later);
  }

  async function text(url: URL): Promise<string> {
    if (url.href.length > 8192) refuse('The registry gave a cursor that is too long to send back.');
    if (asked.has(url.href)) refuse('The registry gave the same cursor twice, so its pages never end.');
    if (asked.add(url.href).size > MOST_PAGES) refuse(`The listing has more than ${MOST_PAGES} pages.`);
    const body = await get(url, PAUSES_MS);
    if ((characters += body.length) > MOST_CHARACTERS) refuse('The listing is larger than 256 MB.');
    return body;
  }

  async function json(url: URL): Promise<unknown> {
    const reply = tryJson(await text(url));
    if (reply !== undefined) return reply;
    return refuse(`${url.host} did not answer with JSON for ${url.pathname}. Check the address and the kind.`);
  }

  return { text, json };
}
