import {
  INTERNAL_ERROR,
  METHOD_NOT_FOUND,
  SdkHttpError,
  SseError,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { refuseDeepJson } from '@/lib/audit/collect/limits';
import { isObject, memberOf, tryJson, type JsonObject } from '@/lib/audit/snapshot/json';
import { MINUTE } from '@/lib/platform/clock';
import { RpcError, type Peer } from '../rpc';
import { asFailure, connectionLost, UpstreamFailure } from './failures';

const ANSWER_WAIT_MS = 10 * MINUTE;
const MAX_OPEN_QUESTIONS = 16;

export interface RequestOptions {
  signal?: AbortSignal;
  /** Gets what the server says and asks while it works on this request. */
  peer?: Peer;
  headers?: Record<string, string>;
  timeoutMs?: number;
}

interface Pending {
  peer?: Peer;
  progressToken: unknown;
  resolve(result: JsonObject): void;
  reject(error: unknown): void;
}

/** The SDK passes on a JSON-RPC error in an HTTP error's body only for status 400. */
function errorInBody(error: unknown): RpcError | null {
  if (!(error instanceof SdkHttpError)) return null;
  return RpcError.from(memberOf(tryJson(String(error.data.text)), 'error'));
}

/**
 * JSON-RPC over an SDK transport, for one caller. The SDK's Client would strip unknown fields, cache lists and answer
 * the server's questions itself, none of which a relay may do.
 */
export class Connection {
  closed = false;
  private readonly pending = new Map<unknown, Pending>();
  private nextId = 1;
  private openQuestions = 0;

  constructor(
    private readonly transport: Transport,
    private readonly modern: boolean,
    /** Gets what belongs to no request. */
    private readonly peer: Peer,
  ) {
    transport.onmessage = (message) => this.receive(message);
    transport.onclose = () => void this.close();
    // A new event stream of the old transport would be a new session, with no handshake.
    transport.onerror = (error) => void (error instanceof SseError && this.close(asFailure(error)));
  }

  request(method: string, params: JsonObject, options: RequestOptions = {}): Promise<JsonObject> {
    const { signal, peer, headers, timeoutMs = ANSWER_WAIT_MS } = options;
    if (signal?.aborted) return Promise.reject(signal.reason);
    if (this.closed) return Promise.reject(connectionLost());
    const id = this.nextId++;
    // Two requests of one caller may bring the same token.
    const progressToken = memberOf(params._meta, 'progressToken');
    if (progressToken !== undefined) params = { ...params, _meta: { ...(params._meta as object), progressToken: id } };

    return new Promise((resolve, reject) => {
      const stream = new AbortController();
      const ending =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          this.pending.delete(id);
          clearTimeout(timer);
          signal?.removeEventListener('abort', onAbort);
          settle(value);
        };
      const fail = ending(reject);
      const giveUp = (reason: unknown): void => {
        fail(reason);
        stream.abort();
        // Without sessions, closing a request's stream is how it is cancelled.
        if (!this.modern || !this.transport.hasPerRequestStream) {
          this.notify('notifications/cancelled', { requestId: id }).catch(() => {});
        }
      };
      const onAbort = (): void => giveUp(signal?.reason);
      const late = (): void =>
        giveUp(new UpstreamFailure('timeout', `The server did not answer within ${timeoutMs / 1000} s.`));
      const timer = setTimeout(late, timeoutMs).unref();
      signal?.addEventListener('abort', onAbort);
      this.pending.set(id, { peer, progressToken, resolve: ending(resolve), reject: fail });

      const onRequestStreamEnd = (): void => this.pending.get(id)?.reject(connectionLost());
      this.transport
        .send({ jsonrpc: '2.0', id, method, params }, { headers, requestSignal: stream.signal, onRequestStreamEnd })
        .catch((error: unknown) => fail((this.modern && errorInBody(error)) || asFailure(error)));
    });
  }

  async notify(method: string, params?: JsonObject): Promise<void> {
    await this.transport.send({ jsonrpc: '2.0', method, params }).catch((error: unknown) => {
      throw asFailure(error);
    });
  }

  async close(reason: unknown = connectionLost()): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    for (const { reject } of [...this.pending.values()]) reject(reason);
    await this.transport.close().catch(() => {});
  }

  private receive(message: JSONRPCMessage): void {
    if (this.closed || !isObject(message)) return;
    try {
      refuseDeepJson(message);
    } catch (error) {
      return void this.close(asFailure(error));
    }
    if (!('method' in message)) {
      const pending = this.pending.get(message.id);
      if ('result' in message && isObject(message.result)) return pending?.resolve(message.result);
      return pending?.reject(RpcError.from(memberOf(message, 'error')) ?? asFailure(null));
    }
    if (typeof message.method !== 'string') return;
    const params = isObject(message.params) ? message.params : {};
    if ('id' in message) return void this.answer(message.id, message.method, params);
    if (message.method === 'notifications/progress') {
      const { peer, progressToken } = this.pending.get(params.progressToken) ?? {};
      if (progressToken !== undefined) peer?.notify(message.method, { ...params, progressToken });
    } else {
      (message.method === 'notifications/message' ? this.latestPeer() : this.peer).notify(message.method, params);
    }
  }

  /** Logs and questions do not name their request. All requests here are one caller's, so the latest gets them. */
  private latestPeer(): Peer {
    return [...this.pending.values()].findLast(({ peer }) => peer)?.peer ?? this.peer;
  }

  private async answer(id: string | number, method: string, params: JsonObject): Promise<void> {
    if (this.openQuestions >= MAX_OPEN_QUESTIONS) {
      return this.close(new UpstreamFailure('too-large', 'The server asked too many questions at once.'));
    }
    this.openQuestions++;
    let reply;
    try {
      if (this.modern) throw new RpcError(METHOD_NOT_FOUND, 'Method not found');
      reply = { result: method === 'ping' ? {} : await this.latestPeer().ask(method, params) };
    } catch (error) {
      reply = { error: (error instanceof RpcError ? error : new RpcError(INTERNAL_ERROR, 'No answer came.')).toJSON() };
    }
    if (!this.closed) await this.transport.send({ jsonrpc: '2.0', id, ...reply }).catch(() => {});
    this.openQuestions--;
  }
}
