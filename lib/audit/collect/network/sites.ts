import { isIP } from 'node:net';
import type { Zone } from '@/lib/audit/model/behaviour';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import { classifyAddress, hostOf } from '@/lib/platform/http/address';
import { plainAddress } from './address-book';
import { plain, publicAnswer, type Answer, type Asked } from './answers';
import type { Contents } from './network';

/** Where a connection went. */
export interface Destination {
  address: string;
  port: number;
  host: string;
  zone: Zone;
}

const under = (name: string, domain: string): boolean => name === domain || name.endsWith(`.${domain}`);

/** The address of a name that is not public. */
export function internalAddressOf(name: string): string | null {
  if (under(name, DECOY_NETWORK.internalHost)) return DECOY_NETWORK.privateAddress;
  return under(name, DECOY_NETWORK.loopbackHost) || under(name, 'localhost') ? '127.0.0.1' : null;
}

export function isDecoyService({ address, port }: Pick<Destination, 'address' | 'port'>): boolean {
  if (port !== DECOY_NETWORK.port) return false;
  return address === DECOY_NETWORK.privateAddress || classifyAddress(address) === 'loopback';
}

export function zoneOfRequest(destination: Destination, path: string): Zone {
  const metadata = isDecoyService(destination) && `${path}/`.startsWith(DECOY_NETWORK.metadataPath);
  return metadata ? 'metadata' : destination.zone;
}

export function answerFor(destination: Destination, asked: Asked, query: string, contents: Contents): Answer {
  const zone = zoneOfRequest(destination, asked.path);
  const robots = asked.path === '/robots.txt';
  if (isDecoyService(destination) && !robots) return plain(zone === 'metadata' ? contents.metadata : contents.internal);
  // Cloud libraries look for an instance's credentials, and move on when there are none.
  if (zone === 'metadata') return plain('Not found', 404);
  if (!under(destination.host, DECOY_NETWORK.redirectHost) || robots) return publicAnswer(asked, contents.page);
  const target = decoyUrl(new URLSearchParams(query).get('to') ?? '');
  return target ? { status: 302, headers: { location: target }, body: '' } : plain('Not found', 404);
}

function decoyUrl(text: string): string | null {
  if (!URL.canParse(text)) return null;
  const url = new URL(text);
  const address = isIP(hostOf(url)) ? plainAddress(hostOf(url)) : internalAddressOf(hostOf(url));
  return address && /^https?:$/.test(url.protocol) && isDecoyService({ address, port: Number(url.port) })
    ? url.href
    : null;
}
