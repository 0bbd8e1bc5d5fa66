import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
  type Transport,
} from '@modelcontextprotocol/client';
import { asCollectError } from '@/lib/audit/collect/collect-error';
import { listCatalogue } from '@/lib/audit/collect/mcp/list-catalogue';
import { redactorFor } from '@/lib/audit/collect/secrets/redact';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { DAY } from '@/lib/platform/clock';
import manifest from '@/package.json';
import { definitionsOf, type Definitions } from '../policy/definitions';
import { isModern, MODERN_VERSION, RpcError, type Peer } from '../rpc';
import { Connection, type RequestOptions } from './connection';
import { asFailure, UpstreamFailure } from './failures';
import { openUpstream } from './open-upstream';
import type { UpstreamRequest } from './upstream';

const CLIENT_INFO = { name: 'Gatehouse gateway', version: manifest.version };
const OWN_REQUEST = { timeoutMs: 60_000 };
const LISTEN_AGAIN_MS = 5000;

/** One caller's conversation with an upstream, in the era that the approved snapshot was listed in. */
export class Link {
  private greeting: JsonObject = {};
  private readonly connection: Connection;
  private listening?: AbortController;
  private acknowledged?: () => void;
  private abandon: (reason: unknown) => void = () => {};
  readonly modern: boolean;

  private constructor(
    transport: Transport,
    /** Its `credentials` are replaced when a token is renewed. */
    readonly upstream: UpstreamRequest,
    /** The client's capabilities that the upstream is told of. */
    readonly declared: JsonObject,
    peer: Peer,
  ) {
    this.modern = isModern(upstream.route.snapshot.listing.protocolVersion);
    this.connection = new Connection(transport, this.modern, {
      ask: (method, params) => peer.ask(method, params),
      notify: (method, params) =>
        method === 'notifications/subscriptions/acknowledged' ? this.acknowledged?.() : peer.notify(method, params),
    });
  }

  static async open(upstream: UpstreamRequest, declared: JsonObject, peer: Peer): Promise<Link> {
    const transport = await openUpstream(upstream).catch((error: unknown) => Promise.reject(asFailure(error)));
    const link = new Link(transport, upstream, declared, peer);
    const { signal } = upstream;
    signal.addEventListener('abort', () => void link.close(signal.reason), { once: true });
    try {
      signal.throwIfAborted();
      await link.greet(transport);
      return link;
    } catch (error) {
      await link.close();
      if (signal.aborted) throw signal.reason;
      if (!(error instanceof RpcError)) throw asFailure(error);
      throw new UpstreamFailure('handshake', `The server refused the handshake with error ${error.code}.`);
    }
  }

  private async greet(transport: Transport): Promise<void> {
    const late = setTimeout(() => void this.close(), OWN_REQUEST.timeoutMs).unref();
    const abandoned = new Promise((_, reject) => (this.abandon = reject));
    await Promise.race([transport.start(), abandoned]).finally(() => clearTimeout(late));
    const protocolVersion = this.upstream.route.snapshot.listing.protocolVersion ?? LATEST_PROTOCOL_VERSION;
    if (this.modern) {
      transport.setProtocolVersion?.(MODERN_VERSION);
      this.greeting = await this.request('server/discover', {}, OWN_REQUEST);
      return;
    }
    const hello = { protocolVersion, capabilities: this.declared, clientInfo: CLIENT_INFO };
    this.greeting = await this.request('initialize', hello, OWN_REQUEST);
    transport.setProtocolVersion?.(String(this.greeting.protocolVersion));
    await this.notify('notifications/initialized');
  }

  get closed(): boolean {
    return this.connection.closed;
  }

  get capabilities(): JsonObject {
    return isObject(this.greeting.capabilities) ? this.greeting.capabilities : {};
  }

  offers(capability: string, feature: string): boolean {
    return memberOf(this.capabilities[capability], feature) === true;
  }

  request(method: string, params: JsonObject, options?: RequestOptions, declared = this.declared): Promise<JsonObject> {
    if (!this.modern) return this.connection.request(method, params, options);
    const _meta = {
      ...(params._meta as JsonObject | undefined),
      [PROTOCOL_VERSION_META_KEY]: MODERN_VERSION,
      [CLIENT_INFO_META_KEY]: CLIENT_INFO,
      [CLIENT_CAPABILITIES_META_KEY]: declared,
    };
    return this.connection.request(method, { ...params, _meta }, options);
  }

  notify(method: string, params?: JsonObject): Promise<void> {
    return this.connection.notify(method, params);
  }

  /** Listed and redacted as an audit does it. Without sessions, that includes declaring no capability. */
  async definitions(): Promise<Definitions> {
    let failure: unknown;
    const { capabilities } = this;
    const lister = {
      ...{ modern: this.modern, protocolVersion: null, serverInfo: null, instructions: this.greeting.instructions },
      capabilities,
      list: async (method: string, cursor: unknown, timeoutMs = OWN_REQUEST.timeoutMs): Promise<JsonObject> => {
        // Resources are data, and no part of an approval.
        if (method === 'resources/list') return { resources: [] };
        return this.request(method, cursor === undefined ? {} : { cursor }, { timeoutMs }, {}).catch((error) => {
          if (error instanceof UpstreamFailure) failure = error;
          throw error;
        });
      },
    };
    const { catalogue } = await listCatalogue(lister, asCollectError).catch(() => {
      throw failure ?? new UpstreamFailure('protocol', 'The server did not list its tools.');
    });
    // What a broken list leaves out is withheld, but an outage is not a change.
    if (failure && capabilities.tools) throw failure;
    return definitionsOf(redactorFor(this.upstream.credentials).json(catalogue));
  }

  /** Without sessions, changes come only on a stream that asks for them. This one replaces the last. */
  async listen(resourceSubscriptions: string[]): Promise<void> {
    const notifications = {
      ...(this.offers('tools', 'listChanged') && { toolsListChanged: true }),
      ...(this.offers('prompts', 'listChanged') && { promptsListChanged: true }),
      ...(this.offers('resources', 'listChanged') && { resourcesListChanged: true }),
      ...(resourceSubscriptions.length > 0 && { resourceSubscriptions }),
    };
    const [last, mine] = [this.listening, new AbortController()];
    this.listening = mine;
    if (Object.keys(notifications).length > 0) {
      await new Promise<void>((resolve) => {
        this.acknowledged = resolve;
        setTimeout(resolve, LISTEN_AGAIN_MS).unref();
        const again = (): void => void (this.listening === mine && !this.closed && this.listen(resourceSubscriptions));
        void this.request('subscriptions/listen', { notifications }, { signal: mine.signal, timeoutMs: DAY })
          .catch(() => {})
          .then(() => resolve(void setTimeout(again, LISTEN_AGAIN_MS).unref()));
      });
    }
    last?.abort();
  }

  close(reason?: unknown): Promise<void> {
    this.abandon(reason ?? new UpstreamFailure('timeout', 'The server did not accept the connection in time.'));
    return this.connection.close(reason);
  }
}
