import type { JSONRPCMessage, Transport, TransportSendOptions } from '@modelcontextprotocol/client';
import { asCollectError, CollectError } from '../collect-error';
import { refuseDeepJson } from '../limits';
import type { Deadline } from './deadline';

export type RawResult = Record<string, unknown>;

/** The SDK answers each, so a flood of them would become a flood of our own. */
const MAX_SERVER_REQUESTS = 100;
const LOG_CHARS = 65_536;

/** Valid as the result of every request that an audit makes, in both eras. */
const BLAND_RESULT = {
  resultType: 'complete',
  ttlMs: 0,
  cacheScope: 'private',
  capabilities: {},
  serverInfo: { name: '', version: '' },
  content: [],
  contents: [],
  tools: [],
  prompts: [],
  resources: [],
  resourceTemplates: [],
};

/**
 * Keeps each result as the server sent it, and hands the SDK a bland one. The SDK would strip unknown fields and
 * refuse a whole list for one bad tool, which are just what an audit has to see.
 */
export class RawTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** The latest result, by method. */
  readonly results = new Map<string, RawResult>();
  private readonly pending = new Map<unknown, string>();
  private serverRequests = 0;
  private log = '';

  constructor(
    private readonly inner: Transport,
    deadline: Deadline,
  ) {
    // The SDK knows stdio by these two, and only there takes silence after server/discover for an older server.
    if ('stderr' in inner) Object.assign(this, { stderr: null, pid: null });
    inner.onclose = () => this.onclose?.();
    inner.onerror = (error) => this.onerror?.(error);
    inner.onmessage = (message) => {
      try {
        refuseDeepJson(message);
        this.receive(message);
      } catch (error) {
        deadline.fail(asCollectError(error));
      }
    };
  }

  private receive(message: JSONRPCMessage): void {
    if ('method' in message && 'id' in message && ++this.serverRequests > MAX_SERVER_REQUESTS) {
      throw new CollectError('too-large', `The server made more than ${MAX_SERVER_REQUESTS} requests of its own.`);
    }
    if ('method' in message && message.method === 'notifications/message' && this.log.length < LOG_CHARS) {
      const data = message.params?.data;
      this.log += `${(typeof data === 'string' ? data : JSON.stringify(data ?? null)).slice(0, LOG_CHARS)}\n`;
    }
    if (!('result' in message)) return this.onmessage?.(message);
    const method = this.pending.get(message.id);
    if (method === undefined) return;
    this.pending.delete(message.id);
    const raw: RawResult = message.result;
    this.results.set(method, raw);
    const { protocolVersion, supportedVersions } = raw;
    this.onmessage?.({
      jsonrpc: '2.0',
      id: message.id,
      result: { ...BLAND_RESULT, protocolVersion, supportedVersions },
    });
  }

  /** Each tool call gets the allowance of a whole listing. */
  renewLimits(): void {
    this.serverRequests = 0;
  }

  takeLog(): string {
    const { log } = this;
    this.log = '';
    return log;
  }

  start(): Promise<void> {
    return this.inner.start();
  }

  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if ('method' in message && 'id' in message) {
      // A late answer to a request that was given up must not pass for this one's.
      for (const [id, method] of this.pending) if (method === message.method) this.pending.delete(id);
      this.pending.set(message.id, message.method);
    }
    return this.inner.send(message, options);
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion?.(version);
  }
}
