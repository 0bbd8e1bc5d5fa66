import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelSettings } from '@/lib/platform/config';
import { createHttpClient } from '@/lib/platform/http/client';
import { rangesOf } from '@/lib/platform/http/own-ranges';
import { APIS, type Prompt } from './apis';
import { parseJson } from '../parse-json';

export interface Endpoint {
  /** The text of a finished reply. Errors never repeat the endpoint's own words, which may quote the key. */
  complete(prompt: Prompt, signal: AbortSignal): Promise<string>;
  /** Any request body, for the reply's text. */
  post(body: string, signal: AbortSignal): Promise<string>;
  close(): Promise<void>;
}

const REQUEST_TIMEOUT_MS = 120_000;
const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const MAX_ATTEMPTS = 3;
const MAX_WAIT_MS = 20_000;
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504, 529];

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return 'Check GATEHOUSE_MODEL_KEY.';
  if (status === 429) return 'It is limiting requests, or its quota is spent.';
  if (TRANSIENT_STATUSES.includes(status)) return 'The next audit asks again.';
  return 'Check GATEHOUSE_MODEL_URL, GATEHOUSE_MODEL and GATEHOUSE_MODEL_API.';
}

function waitBeforeRetry(response: Response, attempt: number): number {
  const asked = response.headers.get('retry-after') ?? '';
  const wait = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? 500 * 2 ** attempt : Math.max(0, wait);
}

export async function openEndpoint(settings: ModelSettings, allowedRanges: readonly string[]): Promise<Endpoint> {
  const api = APIS[settings.api];
  const url = new URL(settings.url);
  url.pathname = api.path(url.pathname.replace(/\/+$/, ''));
  const client = createHttpClient({
    allowedRanges: [...allowedRanges, ...(await rangesOf(url))],
    allowHint: 'Set GATEHOUSE_MODEL_URL to the address that answers.',
    timeoutMs: REQUEST_TIMEOUT_MS,
    maxBytes: MAX_REPLY_BYTES,
    credentials: { origin: url.origin, headers: api.headers(settings.key) },
  });

  async function post(body: string, signal: AbortSignal): Promise<string> {
    const headers = { 'content-type': 'application/json' };
    for (let attempt = 1; ; attempt++) {
      const response = await client.fetch(url, { method: 'POST', headers, body, signal });
      if (response.ok) return response.text();
      await response.body?.cancel();
      const wait = waitBeforeRetry(response, attempt);
      if (!TRANSIENT_STATUSES.includes(response.status) || attempt === MAX_ATTEMPTS || wait > MAX_WAIT_MS) {
        throw new Error(`The model's endpoint answered HTTP ${response.status}. ${adviceFor(response.status)}`);
      }
      await sleep(wait, null, { signal });
    }
  }

  return {
    async complete(prompt, signal) {
      const reply = parseJson(await post(JSON.stringify(api.body(settings.model, prompt)), signal), api.reply);
      if (!reply)
        throw new Error(`The endpoint's reply is not in the ${settings.api} format. Check GATEHOUSE_MODEL_API.`);
      if (reply.ending === 'refused') throw new Error('The model refused to answer.');
      if (reply.ending === 'truncated') throw new Error("The model's answer was cut short. Raise its output limit.");
      return reply.text;
    },
    post,
    close: client.close,
  };
}
