import dns from 'node:dns';
import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { getProxyForUrl } from 'proxy-from-env';
import { Client } from 'undici';
import { addressRefusal, classifyAddress, literalAddresses } from '@/lib/platform/http/address';
import type { AddressPolicy } from '@/lib/platform/http/guarded-route';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { bracketed } from './address-book';

/** A real TCP connection, direct or through the proxy, under the same address guard as Gatehouse's own requests. */
export async function connectUpstream(
  host: string,
  port: number,
  { allowedRanges, allowHint }: AddressPolicy,
  signal: AbortSignal,
): Promise<Duplex> {
  const authority = `${bracketed(host)}:${port}`;
  const literals = literalAddresses(host);
  // A proxy's loopback is not ours.
  const proxy = literals.some((ip) => classifyAddress(ip) === 'loopback') ? '' : proxyFor(authority, port);
  const found =
    literals.length > 0
      ? literals
      : await dns.promises.lookup(host, { all: true }).then(
          (entries) => entries.map(({ address }) => address),
          // Where only the proxy can resolve names, it decides.
          (error: unknown) => (proxy ? [] : Promise.reject(error)),
        );
  const refusals = found.map((ip) => addressRefusal(host, ip, allowedRanges, allowHint));
  const permitted = found.filter((_, index) => refusals[index] === null);
  const refusal = refusals.find(Boolean);
  // The proxy picks among the addresses, so all must pass.
  if (refusal && (proxy || permitted.length === 0)) throw new OutboundError('address-refused', refusal);
  signal.throwIfAborted();
  if (proxy) return tunnel(new URL(proxy), authority, signal);

  // The socket gets only addresses that passed, so a name cannot change between the check and the connection.
  const addresses = permitted.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    ...{ host, port, signal, autoSelectFamily: true },
    lookup: (_host, _options, done) => process.nextTick(done, null, addresses),
  });
  await once(socket, 'connect');
  return socket;
}

function proxyFor(authority: string, port: number): string {
  const plain = getProxyForUrl(`http://${authority}`);
  return port === 80 ? plain : getProxyForUrl(`https://${authority}`) || plain;
}

async function tunnel(proxy: URL, authority: string, signal: AbortSignal): Promise<Duplex> {
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: authority, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const client = new Client(proxy.origin);
  try {
    const { statusCode, socket } = await client.connect({ path: authority, headers, signal });
    if (statusCode === 200) return socket;
    socket.on('error', () => undefined).destroy();
    throw new OutboundError('unreachable', `The proxy refused ${authority} with status ${statusCode}.`);
  } finally {
    await client.destroy();
  }
}
