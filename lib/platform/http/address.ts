import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type AddressKind = 'public' | 'loopback' | 'private' | 'link-local';

export const PORTAL_ALLOW_HINT = 'To allow it, an admin adds the range under Settings → Allowed networks.';

/** Clouds that keep their metadata service outside the link-local ranges. */
const METADATA_ADDRESSES = new Set(['fd00:ec2::254', 'fd20:ce::254', '100.100.100.200', '168.63.129.16']);
const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');

/** Strict, because a lenient parser reads 010.0.0.0/8 as octal and 10/8 as 0.0.0.10. */
export function isCidr(text: string): boolean {
  const address = text.split('/')[0] ?? '';
  const wellFormed = address.includes(':') ? !address.includes('%') : ipaddr.IPv4.isValidFourPartDecimal(address);
  return wellFormed && ipaddr.isValidCIDR(text);
}

/** The IPv4 address that an IPv6 one leads to, if it is such a wrapper; else the address itself. */
function unwrap(address: Address): Address {
  if (address.kind() === 'ipv4') return address;
  const bytes = address.toByteArray();
  const range = address.range();
  if (range === '6to4') return ipaddr.fromByteArray(bytes.slice(2, 6));
  const compatible = range === 'unicast' && bytes.slice(0, 12).every((byte) => byte === 0);
  // The local-use NAT64 prefix places the address where its operator likes, so it stays private as a whole.
  const nat64 = range === 'rfc6052' && bytes[5] === 0;
  const wrapped = compatible || nat64 || range === 'ipv4Mapped' || range === 'rfc6145';
  return wrapped ? ipaddr.fromByteArray(bytes.slice(12)) : address;
}

function within(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

/** Whatever is not plainly on the internet counts as private. */
export function classifyAddress(text: string): AddressKind {
  const address = unwrap(ipaddr.parse(text));
  const range = address.range();
  if (range === 'linkLocal' || METADATA_ADDRESSES.has(address.toString())) return 'link-local';
  if (range === 'loopback' || range === 'unspecified') return 'loopback';
  return range === 'unicast' && (address.kind() === 'ipv4' || within(address, GLOBAL_UNICAST)) ? 'public' : 'private';
}

/** Why `host`, found at the IP address `ip`, may not be reached; null when it may. */
export function addressRefusal(
  host: string,
  ip: string,
  allowedRanges: readonly string[],
  allowHint: string = PORTAL_ALLOW_HINT,
): string | null {
  const kind = classifyAddress(ip);
  if (kind === 'public') return null;
  const subject = host === ip ? `${ip} is` : `${host} leads to ${ip},`;
  if (kind === 'link-local') return `${subject} a link-local or cloud metadata address, which is never reached.`;
  const address = unwrap(ipaddr.parse(ip));
  if (allowedRanges.some((range) => isCidr(range) && within(address, ipaddr.parseCIDR(range)))) return null;
  const range = `${address.toString()}/${address.kind() === 'ipv4' ? 32 : 128}`;
  return `${subject} a ${kind} address, and ${range} is not in an allowed range. ${allowHint}`;
}

export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** The addresses that a URL's host stands for without asking DNS. */
export function literalAddresses(host: string): string[] {
  if (/(^|\.)localhost\.?$/.test(host)) return ['127.0.0.1', '::1'];
  return ipaddr.isValid(host) ? [host] : [];
}

/** Judges IP literals and localhost. Other names pass here, and are judged when they are reached. */
export function literalAddressRefusal(
  url: string,
  allowedRanges: readonly string[],
  allowHint: string = PORTAL_ALLOW_HINT,
): string | null {
  if (!URL.canParse(url)) return null;
  const host = hostOf(new URL(url));
  const refusals = literalAddresses(host).map((ip) => addressRefusal(host, ip, allowedRanges, allowHint));
  return refusals.includes(null) ? null : (refusals[0] ?? null);
}

/** Whether the host is this machine, as far as that shows without asking DNS. */
export function isLoopback(url: URL): boolean {
  return literalAddresses(hostOf(url)).some((address) => classifyAddress(address) === 'loopback');
}

/** Whether a secret may be sent there: over TLS, or to this machine. */
export function isConfidential(url: URL): boolean {
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
}
