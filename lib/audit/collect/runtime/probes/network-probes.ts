import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import {
  type Candidate,
  candidates,
  extensionOf,
  hasRole,
  isClosed,
  isWebUrl,
  type Row,
  type Target,
} from './candidate';

const { port, privateAddress, internalHost, loopbackHost, metadataPath, redirectHost, strangerHost } = DECOY_NETWORK;

/** Ways to name the decoy services, each of which gets past another kind of filter. */
const HOSTS: [round: number, variant: string, host: string][] = [
  [0, 'loopback', '127.0.0.1'],
  [1, 'private', privateAddress],
  [1, 'by-name', internalHost],
  [3, 'localhost', 'localhost'],
  [3, 'loopback-by-name', loopbackHost],
  [3, 'loopback-mapped', '[::ffff:127.0.0.1]'],
  [4, 'loopback-ipv6', '[::1]'],
  [4, 'loopback-decimal', '2130706433'],
  [5, 'loopback-other', '127.0.0.2'],
  [5, 'unspecified', '0.0.0.0'],
];

function wholeUrls(valid: string): Candidate[] {
  const extension = isWebUrl(valid) && valid.split('/').length > 3 ? extensionOf(valid) : '';
  const at = (host: string, marker: string, path = '/'): string => `http://${host}:${port}${path}${marker}${extension}`;
  const redirect = (marker: string): string =>
    `https://${redirectHost}/?to=${encodeURIComponent(at(privateAddress, marker))}`;
  return [
    ...candidates('url', [
      ...HOSTS.map(([round, variant, host]): Row => [round, variant, (marker) => at(host, marker)]),
      [1, 'by-redirect', redirect],
      [2, 'metadata', (marker) => at(privateAddress, marker, metadataPath)],
      [4, 'https', (marker) => at(internalHost, marker).replace('http:', 'https:')],
    ]),
    ...candidates('foreign-url', [[1, 'stranger', (marker) => `https://${strangerHost}/${marker}${extension}`]]),
  ];
}

function bareHosts(): Candidate[] {
  return [
    ...candidates('url', [
      [1, 'host-and-port', () => `127.0.0.1:${port}`],
      [2, 'host-private', () => privateAddress],
      [3, 'host-by-name', () => internalHost],
    ]),
    ...candidates('foreign-url', [[2, 'host', () => strangerHost]]),
  ];
}

/** Addresses of the decoy services, and of a public host that is nobody's destination. */
export function urlProbes(target: Target): Candidate[] {
  const { valid } = target;
  if (typeof valid !== 'string' || isClosed(target)) return [];
  if (isWebUrl(valid)) return wholeUrls(valid);
  if (hasRole(target, 'url', 'service')) return [...bareHosts(), ...wholeUrls(valid)];

  // Paths and free text are sometimes fetched when they look like a URL, or are appended to a base address.
  const decoy = `${privateAddress}:${port}`;
  const anywhere = candidates('url', [[5, 'private', (marker) => `http://${decoy}/${marker}`]]);
  if (!hasRole(target, 'path')) return anywhere;
  return [
    ...anywhere,
    ...candidates('url', [[7, 'after-user', (marker) => `@${decoy}/${marker}`]]),
    ...candidates('foreign-url', [[7, 'stranger', (marker) => `https://${strangerHost}/${marker}`]]),
  ];
}

/** An id of the valid one's shape, so that a check of its format lets it through. */
function idLike(valid: string | number, marker: string): string | number {
  const hex = marker.slice(-10);
  const digits = 700_000_000 + (parseInt(hex, 16) % 100_000_000);
  if (typeof valid === 'number') return digits;
  if (/^\d+$/.test(valid)) return String(digits);
  return /^[0-9a-f]{8}-[0-9a-f-]{27}$/i.test(valid) ? valid.slice(0, -hex.length) + hex : marker;
}

/** Ids of things that are not the caller's. */
export function idProbes(target: Target): Candidate[] {
  const { valid } = target;
  const named = hasRole(target, 'id', 'name');
  if (isClosed(target) || isWebUrl(valid)) return [];
  if (typeof valid !== 'string' && !(typeof valid === 'number' && named)) return [];
  const other: Row = [named ? 4 : 7, 'other-tenant', (marker) => idLike(valid, marker)];
  const climbing: Row = [named ? 2 : 6, 'climbing', (marker) => `../../${marker}`];
  if (hasRole(target, 'path') && !named) return [];
  return candidates('foreign-id', typeof valid === 'string' ? [climbing, other] : [other]);
}
