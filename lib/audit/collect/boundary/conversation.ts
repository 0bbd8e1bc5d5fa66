import type { EventSourceMessage } from 'eventsource-parser';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { z } from 'zod';
import type { Exchange } from '@/lib/audit/model/boundary';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { CLIENT_INFO, MODERN_META, MODERN_REVISION } from '../mcp/session';
import { parseJson } from '../parse-json';
import type { Caller } from './callers';
import { discard, isEventStream, type Wire } from './wire';

export type Dialect = 'modern' | 'legacy' | 'sse';

export interface Reply {
  /** Its status is 0 when no whole answer came. */
  exchange: Exchange;
  challenge: string | null;
  result?: Record<string, unknown>;
  errorCode?: number;
  /** Why no whole answer came. */
  failure?: string;
}

type Events = ReadableStreamDefaultReader<EventSourceMessage>;
type Message = z.infer<typeof messageSchema>;

const LEGACY_REVISION = '2025-11-25';
const MAX_REDIRECTS = 2;
const messageSchema = z.object({
  id: z.unknown(),
  result: z.record(z.string(), z.unknown()).optional(),
  error: z.object({ code: z.number() }).optional(),
});

const eventsOf = (response: Response): Events =>
  (response.body ?? new Blob().stream())
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();

async function firstIn<T>(events: Events, pick: (event: EventSourceMessage) => T | undefined): Promise<T | undefined> {
  for (let next = await events.read(); !next.done; next = await events.read()) {
    const picked = pick(next.value);
    if (picked !== undefined) return picked;
  }
}

function answerTo(id: number, json: string): Message | undefined {
  const message = parseJson(json, messageSchema);
  return message?.id === id && (message.result || message.error) ? message : undefined;
}

/**
 * MCP spoken by hand, because a probe changes its caller between the requests of one session and has to see each
 * status. The SDK's client allows neither.
 */
export class Conversation {
  /** Secret: it is never stored. */
  sessionId: string | null = null;
  private revision: string | null = null;
  private stream: { events: Events; endpoint: URL } | null = null;
  private lastId = 0;

  constructor(
    private readonly wire: Wire,
    private readonly dialect: Dialect,
    private readonly opener: Caller,
  ) {}

  /** The first request that a server must answer. In the modern era, that is the listing itself. */
  async greet(): Promise<Reply> {
    if (this.dialect === 'modern') return this.list(this.opener);
    const refusal = this.dialect === 'sse' ? await this.openStream() : null;
    if (refusal) return refusal;
    const params = { protocolVersion: LEGACY_REVISION, capabilities: {}, clientInfo: CLIENT_INFO };
    const reply = await this.post(this.opener, 'initialize', params);
    this.revision = /^\d{4}-\d\d-\d\d$/.exec(String(reply.result?.protocolVersion))?.[0] ?? null;
    return reply;
  }

  /** After `greet`. */
  async list(caller: Caller): Promise<Reply> {
    if (this.dialect === 'modern') return this.post(caller, 'tools/list', { _meta: MODERN_META });
    await this.post(this.opener, 'notifications/initialized');
    return this.post(caller, 'tools/list', {});
  }

  async end(): Promise<void> {
    if (this.stream) return this.stream.events.cancel().catch(() => {});
    if (!this.sessionId) return;
    const headers = { ...this.opener.headers, ...this.protocolHeaders('') };
    await this.fetch(this.opener.url, { method: 'DELETE', headers }).then(discard, () => {});
  }

  /** Gives the reply when no stream was opened. */
  private async openStream(): Promise<Reply | null> {
    const { url, headers } = this.opener;
    const reply = await this.exchange(this.opener, 'GET', null, async () => {
      const response = await this.fetch(url, { headers: { ...headers, accept: 'text/event-stream' } });
      if (response.status !== 200 || !isEventStream(response)) return { response };
      const events = eventsOf(response);
      const named = await firstIn(events, ({ event, data }) => (event === 'endpoint' ? data : undefined));
      const endpoint = named && URL.canParse(named, url.href) ? new URL(named, url) : null;
      if (endpoint?.origin !== url.origin) return events.cancel().then(() => ({ response }));
      this.stream = { events, endpoint };
      this.sessionId = [...endpoint.searchParams].find(([name]) => /session/i.test(name))?.[1] ?? null;
      return { response };
    });
    return this.stream ? null : reply;
  }

  private protocolHeaders(method: string): Record<string, string> {
    if (this.dialect === 'modern') return { 'mcp-protocol-version': MODERN_REVISION, 'mcp-method': method };
    return {
      ...(this.revision && { 'mcp-protocol-version': this.revision }),
      ...(this.sessionId && !this.stream && { 'mcp-session-id': this.sessionId }),
    };
  }

  /** Without `params`, it is a notification. */
  private post(caller: Caller, method: string, params?: object): Promise<Reply> {
    const id = params && ++this.lastId;
    const body = JSON.stringify({ jsonrpc: '2.0', id, method, params });
    const headers = {
      ...{ ...caller.headers, ...this.protocolHeaders(method) },
      ...{ 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    };
    return this.exchange(caller, 'POST', method, async () => {
      const response = await this.fetch(this.stream?.endpoint ?? caller.url, { method: 'POST', headers, body });
      if (this.dialect === 'legacy') this.sessionId ??= response.headers.get('mcp-session-id');
      return { response, message: id ? await this.answerIn(response, id) : undefined };
    });
  }

  private async answerIn(response: Response, id: number): Promise<Message | undefined> {
    const pick = ({ data }: EventSourceMessage): Message | undefined => answerTo(id, data);
    if (this.stream) return response.ok ? firstIn(this.stream.events, pick) : undefined;
    if (!response.body || !isEventStream(response)) return answerTo(id, await response.text());
    const events = eventsOf(response);
    return firstIn(events, pick).finally(() => events.cancel().catch(() => {}));
  }

  private async exchange(
    caller: Caller,
    method: string,
    rpc: string | null,
    ask: () => Promise<{ response: Response; message?: Message }>,
  ): Promise<Reply> {
    const sent = { method, url: caller.shown, rpc, headers: Object.keys(caller.headers).sort() };
    try {
      const { response, message } = await ask();
      await discard(response);
      return {
        exchange: { ...sent, status: response.status },
        challenge: response.headers.get('www-authenticate'),
        result: response.ok ? message?.result : undefined,
        errorCode: message?.error?.code,
      };
    } catch (error) {
      if (!(error instanceof OutboundError)) throw error;
      return { exchange: { ...sent, status: 0 }, challenge: null, failure: error.message };
    }
  }

  /** Follows redirects within the origin, such as /mcp to /mcp/, and no others. */
  private async fetch(url: URL, init: RequestInit, hops = 0): Promise<Response> {
    const response = await this.wire.send(url, init);
    const location = [301, 302, 307, 308].includes(response.status) ? response.headers.get('location') : null;
    const target = location && URL.canParse(location, url.href) ? new URL(location, url) : null;
    if (target?.origin !== url.origin || hops === MAX_REDIRECTS) return response;
    await discard(response);
    return this.fetch(target, init, hops + 1);
  }
}
