import dns, { type LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { Agent, EnvHttpProxyAgent, type Dispatcher } from 'undici';
import {
  type AddressKind,
  addressRefusal,
  classifyAddress,
  hostOf,
  literalAddresses,
  literalAddressRefusal,
} from './address';
import { OutboundError } from './outbound-error';

export interface AddressPolicy {
  /** CIDR ranges of loopback and private addresses that may be reached. */
  allowedRanges: readonly string[];
  /** How to allow a refused range. The default is the portal's way. */
  allowHint?: string;
}

/** For a probe of a server's TLS. The chain of its certificate is always verified. */
export type TlsOptions = Pick<
  ConnectionOptions,
  'ca' | 'checkServerIdentity' | 'ciphers' | 'minVersion' | 'maxVersion'
>;

export interface GuardedRoutes {
  /** The way to a URL, direct or by proxy. Rejects when its address is refused. */
  to(url: URL): Promise<Dispatcher>;
  destroy(): Promise<void>;
}

const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY'];

export async function resolve(host: string): Promise<LookupAddress[]> {
  const literals = literalAddresses(host).map((address) => ({ address, family: isIP(address) }));
  return literals.length > 0 ? literals : dns.promises.lookup(host, { all: true });
}

/** Where a URL leads. A name that only a proxy can resolve counts as public. */
export async function networkOf(url: URL): Promise<AddressKind> {
  const kinds = (await resolve(hostOf(url)).catch(() => [])).map(({ address }) => classifyAddress(address));
  return kinds.includes('public') ? 'public' : (kinds.find((kind) => kind !== 'loopback') ?? kinds[0] ?? 'public');
}

function refusalOf({ allowedRanges, allowHint }: AddressPolicy, host: string, found: LookupAddress): string | null {
  return addressRefusal(host, found.address, allowedRanges, allowHint);
}

/**
 * A socket gets only addresses that passed, so a name cannot change between the check and the connection.
 * Node does not look up an IP literal, so the caller judges those.
 */
export function guardedLookup(policy: AddressPolicy): LookupFunction {
  return (host, options, callback) => {
    resolve(host).then(
      (found) => {
        const permitted = found.filter((entry) => refusalOf(policy, host, entry) === null);
        const refusal = found.map((entry) => refusalOf(policy, host, entry)).find(Boolean);
        if (!permitted[0]) callback(new OutboundError('address-refused', refusal ?? `${host} has no address.`), []);
        else if (options.all) callback(null, permitted);
        else callback(null, permitted[0].address, permitted[0].family);
      },
      (error: NodeJS.ErrnoException) => callback(error, []),
    );
  };
}

export function createGuardedRoutes(policy: AddressPolicy, tls?: TlsOptions): GuardedRoutes {
  const { allowedRanges, allowHint } = policy;
  const lookup = guardedLookup(policy);
  const connect = { lookup, autoSelectFamily: true };
  const direct = new Agent({ connect: { ...tls, ...connect } });
  const proxied = PROXY_VARIABLES.some((name) => process.env[name])
    ? new EnvHttpProxyAgent({ connect: { ...tls, ...connect }, requestTls: tls })
    : null;

  /** The last host whose spelling passed, which it will again. */
  let passed: string | undefined;

  return {
    async to(url) {
      const literal = url.host !== passed && literalAddressRefusal(url.href, allowedRanges, allowHint);
      if (literal) throw new OutboundError('address-refused', literal);
      passed = url.host;
      const host = hostOf(url);
      // A proxy's loopback is not ours.
      if (!proxied || literalAddresses(host).some((ip) => classifyAddress(ip) === 'loopback')) return direct;
      // The proxy picks among the addresses, so all must pass. Where only the proxy can resolve names, it decides.
      const found = await resolve(host).catch(() => []);
      const refusal = found.map((entry) => refusalOf(policy, host, entry)).find(Boolean);
      if (refusal) throw new OutboundError('address-refused', refusal);
      return proxied;
    },
    async destroy() {
      await Promise.all([direct.destroy(), proxied?.destroy()]);
    },
  };
}
