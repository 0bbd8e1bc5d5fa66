import { createHash } from 'node:crypto';
import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { Zone } from '@/lib/audit/model/behaviour';
import { classifyAddress } from '@/lib/platform/http/address';

/** Ordinary public space, because a correct guard refuses the ranges kept for tests. In the namespace it is local. */
const POOL = '93.185';
const MAX_NAMES = 4096;
/** Shared by all names past the limit. No name gets it as its own. */
const OVERFLOW = `${POOL}.0.255`;
const ZONES = { public: 'public', loopback: 'internal', private: 'internal', 'link-local': 'metadata' } as const;

/** Gives each name an address of its own, so that a connection shows which name it was meant for. */
export class AddressBook {
  private readonly addresses = new Map<string, string>();
  private readonly names = new Map<string, string>();

  /** By the name's digest, so that it does not depend on the order of lookups. */
  addressOf(name: string): string {
    let address = this.addresses.get(name);
    if (address) return address;
    if (this.addresses.size >= MAX_NAMES) return OVERFLOW;
    let slot = createHash('sha256').update(name).digest().readUInt16BE();
    do address = `${POOL}.${slot % 256}.${1 + ((slot++ >> 8) % 254)}`;
    while (this.names.has(address));
    this.addresses.set(name, address);
    this.names.set(address, name);
    return address;
  }

  describe(text: string): { host: string; zone: Zone } {
    if (!ipaddr.isValid(text)) return { host: text, zone: 'public' };
    const address = plainAddress(text);
    return { host: this.names.get(address) ?? address, zone: ZONES[classifyAddress(address)] };
  }
}

/** An IPv4 address for an IPv4-mapped one, and the short form of any other. */
export function plainAddress(address: string): string {
  return ipaddr.process(address).toString();
}

/** As a URL writes it. */
export function bracketed(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}
