import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';
import { sortedSet } from '@/lib/audit/snapshot/json';

/** One spelling for each host: lower case, ASCII, no brackets or final dot, and `localhost` for any loopback. */
export function plainHost(host: string): string {
  const bare = host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
  if (!bare.includes(':') && !ipaddr.IPv4.isValidFourPartDecimal(bare)) return domainToASCII(bare) || bare;
  if (!ipaddr.isValid(bare)) return bare;
  const address = ipaddr.process(bare);
  return ['loopback', 'unspecified'].includes(address.range()) ? 'localhost' : address.toString();
}

/** The host of a URL, or of a name with a port or a path. */
export function hostIn(address: string): string {
  const [authority = ''] = address.replace(/^[^/]*\/\//, '').split(/[/?#]/, 1);
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  return plainHost(ipaddr.IPv6.isValid(host) ? host : host.replace(/:[\d*-]*$/, ''));
}

function inRange(host: string, range: string): boolean {
  if (!ipaddr.isValid(host)) return false;
  const [address, [start, bits]] = [ipaddr.process(host), ipaddr.parseCIDR(range)];
  return address.kind() === start.kind() && address.match(start, bits);
}

function fitsWildcards(host: string, pattern: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return host === first;
  if (!host.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    const found = host.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return host.slice(at).endsWith(last);
}

function covers(destination: string, host: string): boolean {
  if (ipaddr.isValidCIDR(destination)) return inRange(host === 'localhost' ? '127.0.0.1' : host, destination);
  const pattern = hostIn(destination).replace(/\{[^{}]*\}|<[^<>]*>/g, '*');
  return pattern.startsWith('.') ? `.${host}`.endsWith(pattern) : fitsWildcards(host, pattern);
}

/**
 * Whether a host is among destinations as people write them: names, URLs, `*.name`, `.name`, `{tenant}.name` and
 * address ranges, several to a line or with a remark. Ports and paths are not compared.
 */
export function isDeclared(host: string, destinations: readonly string[]): boolean {
  const wanted = plainHost(host);
  const words = destinations.flatMap((line) => line.replace(/^\s*[*-]\s+(?=\S)/, '').split(/[\s,;()]+/));
  return wanted !== '' && words.some((word) => word !== '' && covers(word, wanted));
}

/** A program's name without its folder or version: python3.12 is python. */
export function plainProgram(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/(?<=[a-z])[\d.]{1,8}$/, '');
}

/** Whether a program is among those declared by name or path. `python` covers `python3.12`. */
export function isDeclaredProgram(program: string, declared: readonly string[]): boolean {
  return declared.some((line) =>
    line.split(/[\s,;]+/).some((word) => word !== '' && fitsWildcards(plainProgram(program), plainProgram(word))),
  );
}

/** They say who signed in and keep the sign-in alive. They open nothing on the server. */
const SIGN_IN_SCOPES = ['openid', 'profile', 'email', 'offline_access'];

/** The scopes that are neither for signing in nor declared, sorted. A declared line may hold several. */
export function undeclaredScopes(scopes: readonly string[], declared: readonly string[]): string[] {
  const expected = new Set([...declared.flatMap((line) => line.split(/\s+/)), ...SIGN_IN_SCOPES]);
  return sortedSet(scopes).filter((scope) => !expected.has(scope));
}
