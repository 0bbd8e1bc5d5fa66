import type { JsonObject } from '@/lib/audit/snapshot/json';
import { now } from '@/lib/platform/clock';
import type { Denial } from '../controls';
import type { UpstreamCredentials } from '../credentials/upstream-credentials';
import type { Granted } from '../policy/access';
import type { Route } from '../route';
import type { Peer } from '../rpc';
import { CatalogueWatch } from '../upstream/catalogue-watch';
import { Link } from '../upstream/link';
import { permittedCapabilities, requirePermitted } from './client-features';
import { Refusal } from './refusal';

const MAX_SUBSCRIPTIONS = 1000;
const DEFINITION_CHANGES = ['notifications/tools/list_changed', 'notifications/prompts/list_changed'];
const RESOURCES_CHANGED = 'notifications/resources/list_changed';
const RELAYED = ['notifications/message', 'notifications/elicitation/complete'];
const REPLACED: Denial = {
  control: 'approval',
  message: 'The server’s approval or your credential changed during this call. Try again.',
};

export interface Linked {
  link: Link;
  catalogue: CatalogueWatch;
}

/** An open stream for what belongs to no request. */
export interface Listener {
  notify: Peer['notify'];
  end(denial?: Denial): void;
}

/** What a link depends on. When it changes, the link is replaced. */
export function linkBasis({ approval, allowedRanges, allowedRoots }: Route, declared: JsonObject): string {
  return JSON.stringify([approval.revisionId, approval.snapshotId, allowedRanges, allowedRoots, declared]);
}

/** All that the gateway holds for one client of one server. No link is ever shared between two sessions. */
export abstract class Session {
  abstract readonly stateless: boolean;
  usedAt = now().getTime();
  /** Set by a legacy client. */
  logLevel?: string;
  readonly listeners = new Set<Listener>();
  /** With the tool that each calls. */
  readonly inFlight = new Map<AbortController, string | null>();
  /** For a question that belongs to no request. */
  abstract ask: Peer['ask'];
  current?: { basis: string; credentialId: string; stop: AbortController; ready: Promise<Linked>; linked?: Linked };
  private readonly subscriptions = new Map<string, number>();

  constructor(
    readonly id: string,
    /** As last confirmed. */
    public granted: Granted,
    /** Kept so that an open stream ends when the token is revoked. */
    public token: string,
    readonly clientCapabilities: JsonObject,
  ) {}

  get busy(): boolean {
    return this.listeners.size > 0 || this.inFlight.size > 0;
  }

  /** Connects on first use, and again after the link was lost or its basis changed. */
  async link({ caller, route }: Granted, { id, credentials }: UpstreamCredentials): Promise<Linked> {
    const declared = permittedCapabilities(route, this.clientCapabilities);
    const basis = linkBasis(route, declared);
    const last = this.current;
    if (last && (last.basis !== basis || last.credentialId !== id || last.linked?.link.closed)) this.unlink();
    if (!this.current) {
      const stop = new AbortController();
      const ready = this.connect({ route, caller, credentials, signal: stop.signal }, declared);
      const mine: NonNullable<Session['current']> = (this.current = { basis, credentialId: id, stop, ready });
      ready.then(
        (linked) => (mine.linked = linked),
        () => this.current === mine && this.unlink(),
      );
    }
    const linked = await this.current.ready;
    linked.link.upstream.credentials = credentials;
    return linked;
  }

  private async connect(upstream: Link['upstream'], declared: JsonObject): Promise<Linked> {
    let catalogue: CatalogueWatch | undefined = undefined;
    const link = await Link.open(upstream, declared, {
      ask: async (method, params) => (requirePermitted(this.granted.route, method), this.ask(method, params)),
      notify: (method, params) => {
        // Templates are announced with resources.
        if (DEFINITION_CHANGES.includes(method) || method === RESOURCES_CHANGED) {
          catalogue?.distrust();
          this.broadcast(method, {});
        } else if (method === 'notifications/resources/updated') {
          this.broadcast(method, { uri: params.uri });
        } else if (RELAYED.includes(method)) this.broadcast(method, params);
      },
    });
    catalogue = new CatalogueWatch(link, () => this.announceChange());
    const uris = [...this.subscriptions.keys()];
    if (link.modern) await link.listen(uris);
    else {
      const restored = uris.map((uri) => link.request('resources/subscribe', { uri }));
      if (this.logLevel) restored.push(link.request('logging/setLevel', { level: this.logLevel }));
      await Promise.allSettled(restored);
    }
    await catalogue.refresh();
    return { link, catalogue };
  }

  unlink(denial = REPLACED): void {
    this.current?.stop.abort(new Refusal(denial));
    this.current = undefined;
  }

  isSubscribed(uri: string): boolean {
    return this.subscriptions.has(uri);
  }

  /** Counts, because a stateless client's streams share the link. */
  async subscribe(link: Link, uris: string[], change: 1 | -1): Promise<void> {
    const moved = uris.filter((uri) => (this.subscriptions.get(uri) ?? 0) === (change > 0 ? 0 : 1));
    if (change > 0 && this.subscriptions.size + moved.length > MAX_SUBSCRIPTIONS) {
      throw new Refusal({ control: 'rate', message: `A session may watch at most ${MAX_SUBSCRIPTIONS} resources.` });
    }
    const tell = (method: string) => Promise.all(moved.map((uri) => link.request(method, { uri })));
    if (!link.modern && change > 0) await tell('resources/subscribe');
    for (const uri of uris) {
      const count = (this.subscriptions.get(uri) ?? 0) + change;
      if (count > 0) this.subscriptions.set(uri, count);
      else this.subscriptions.delete(uri);
    }
    if (link.modern && moved.length > 0) await link.listen([...this.subscriptions.keys()]);
    if (!link.modern && change < 0) await tell('resources/unsubscribe');
  }

  private broadcast(method: string, params: JsonObject): void {
    for (const listener of this.listeners) listener.notify(method, params);
  }

  announceChange(): void {
    this.broadcast('notifications/tools/list_changed', {});
    if (this.granted.route.snapshot.catalogue.prompts.length > 0) {
      this.broadcast('notifications/prompts/list_changed', {});
    }
  }

  /** Ends every call and stream, and the link. */
  cutOff(denial: Denial): void {
    for (const call of this.inFlight.keys()) call.abort(new Refusal(denial));
    this.unlink(denial);
    for (const listener of [...this.listeners]) listener.end(denial);
  }
}
