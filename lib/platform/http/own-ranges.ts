import { lookup } from 'node:dns/promises';
import { hostOf, literalAddresses } from './address';

/** The operator chose this host, so its addresses may be private. That does not extend to where it redirects. */
export async function rangesOf(url: URL): Promise<string[]> {
  const host = hostOf(url);
  const literals = literalAddresses(host);
  const found = literals.length > 0 ? [] : await lookup(host, { all: true }).catch(() => []);
  return [...literals, ...found.map(({ address }) => address)].map((ip) => `${ip}/${ip.includes(':') ? 128 : 32}`);
}
