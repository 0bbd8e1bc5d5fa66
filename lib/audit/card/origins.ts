import { isLoopback } from '@/lib/platform/http/address';

/** The names of this machine count as one: a card that says localhost is often read at 127.0.0.1. */
export function isAtOrigin(address: URL, origin: string): boolean {
  const home = new URL(origin);
  if (address.protocol !== home.protocol || address.port !== home.port) return false;
  return address.hostname === home.hostname || (isLoopback(address) && isLoopback(home));
}

export function isCleartext(address: URL): boolean {
  return (address.protocol === 'http:' || address.protocol === 'ws:') && !isLoopback(address);
}

/** Without the parts that may hold a secret. */
export function shownAddress({ protocol, host, pathname }: URL): string {
  return `${protocol}//${host}${pathname}`;
}
