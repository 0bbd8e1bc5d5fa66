import type { LocalAnswer, LocalListener } from '@/lib/audit/model/local-access';
import type { Fetch } from './enclosure';
import { GREETINGS, type Greeting } from './messages';

/** A way in, and what to say there. */
export interface Door {
  speaks: Exclude<LocalListener['speaks'], 'other'>;
  path: string;
  greeting?: Greeting;
}

export interface Knock {
  fetch: Fetch;
  /** The Host header. */
  host: string;
  headers?: Record<string, string>;
}

export interface Reply extends LocalAnswer {
  headers: Headers;
  sessionId: string | null;
}

const WAIT_MS = 5000;
const BODY_CHARS = 262_144;
const RESULT = /"result"\s*:\s*\{/;
const ANSWER = /"(result|error)"\s*:\s*\{/;
const ENDPOINT_EVENT = /event: ?endpoint\r?\ndata: ?(\S+)\r?\n/;
export const NO_REPLY: Reply = { status: null, accepted: false, headers: new Headers(), sessionId: null };

/** Reads a body that may never end, as far as each pattern in turn. */
function scanner(response: Response): (pattern: RegExp) => Promise<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  return async (pattern) => {
    while (reader && !pattern.test(text) && text.length < BODY_CHARS) {
      const { done, value } = await reader.read();
      if (done) break;
      text += value;
    }
    return text;
  };
}

async function converse(door: Door, { fetch, host, headers: extra }: Knock, signal: AbortSignal): Promise<Reply> {
  const { body, headers: own } = door.greeting ?? GREETINGS.legacy;
  const url = new URL(door.path, `http://${host}`);
  const common = { 'user-agent': 'Gatehouse', accept: 'application/json, text/event-stream' };
  const post = (to: URL): Promise<Response> =>
    fetch(to, {
      method: 'POST',
      body,
      signal,
      headers: { ...common, 'content-type': 'application/json', ...own, ...extra },
    });
  const get = (accept: string): Promise<Response> => fetch(url, { signal, headers: { ...common, accept, ...extra } });
  const reply = ({ status, headers }: Response, accepted: boolean, sessionId: string | null = null): Reply => ({
    status,
    accepted,
    headers,
    sessionId,
  });

  if (door.speaks === 'http') return get('*/*').then((page) => reply(page, page.ok));
  if (door.speaks === 'streamable-http') {
    const response = await post(url);
    const text = response.ok ? await scanner(response)(ANSWER) : '';
    return reply(
      response,
      RESULT.test(text) && /"(jsonrpc|protocolVersion|capabilities)"/.test(text),
      response.headers.get('mcp-session-id'),
    );
  }
  const stream = await get('text/event-stream');
  if (!stream.ok || !stream.headers.get('content-type')?.includes('event-stream')) return reply(stream, false);
  const readUntil = scanner(stream);
  const [, endpoint] = ENDPOINT_EVENT.exec(await readUntil(ENDPOINT_EVENT)) ?? [];
  if (!endpoint) return reply(stream, false);
  const { pathname, search, searchParams } = new URL(endpoint, url);
  const posted = await post(Object.assign(new URL(url), { pathname, search }));
  if (!posted.ok) return reply(posted, false);
  const sessionId = [...searchParams].find(([name]) => /session/i.test(name))?.[1];
  return reply(stream, RESULT.test(await readUntil(ANSWER)), sessionId);
}

/** Opens a conversation without a token, and drops it at the first answer. */
export async function knock(door: Door, how: Knock): Promise<Reply> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), WAIT_MS);
  try {
    return await converse(door, how, controller.signal);
  } catch {
    return NO_REPLY;
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

/** The origin that a browser's preflight is told may post JSON, if any. */
export async function preflight({ path }: Door, { fetch, host, headers }: Knock): Promise<string | null> {
  const asked = { 'access-control-request-method': 'POST', 'access-control-request-headers': 'content-type' };
  const init = { method: 'OPTIONS', headers: { ...asked, ...headers }, signal: AbortSignal.timeout(WAIT_MS) };
  const response = await fetch(new URL(path, `http://${host}`), init).catch(() => null);
  await response?.body?.cancel().catch(() => undefined);
  return response?.ok ? response.headers.get('access-control-allow-origin') : null;
}
