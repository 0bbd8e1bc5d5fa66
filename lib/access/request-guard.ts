import { isIP } from 'node:net';
import { hostOf } from '@/lib/platform/http/address';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];

/** An IP address or localhost cannot be rebound by a stranger's DNS, so only other names need to be known. */
function isKnownHost(host: URL, publicUrl: URL): boolean {
  const { hostname } = host;
  return hostname === publicUrl.hostname || hostname === 'localhost' || isIP(hostOf(host)) !== 0;
}

/** Why a request must be refused for its Host or Origin, or null. */
export function requestRefusal(request: Request, publicAddress: string): string | null {
  const publicUrl = new URL(publicAddress);
  const host = URL.parse(`${publicUrl.protocol}//${request.headers.get('host') ?? new URL(request.url).host}`);
  if (!host || !isKnownHost(host, publicUrl)) {
    return 'Gatehouse does not answer to this host name. Set GATEHOUSE_URL to the address that people use.';
  }
  if (SAFE_METHODS.includes(request.method)) return null;

  const origin = request.headers.get('origin');
  const site = request.headers.get('sec-fetch-site');
  const sameOrigin =
    origin === null ? site === null || site === 'same-origin' : [host.origin, publicUrl.origin].includes(origin);
  return sameOrigin ? null : 'This request came from another site. Open Gatehouse itself and try again.';
}
