import type { Behaviour } from '@/lib/audit/model/behaviour';
import { hostIn, isDeclared, plainHost } from '@/lib/audit/model/declared';
import type { Settings } from '@/lib/audit/model/launch';
import { isPlaceholderHost } from './footprint';

const ADDRESS = /:\/\/[^\s/?#]+/g;

/** Tells whether a host is a declared destination, or one that the launch settings point the server at. */
export function expectedHosts(behaviour: Behaviour, { source, destinations }: Settings): (host: string) => boolean {
  const inArguments = ('args' in source ? source.args : []).flatMap((argument) => argument.match(ADDRESS) ?? []);
  const configured = new Set([...inArguments.map(hostIn), ...(behaviour.configuredHosts ?? []).map(plainHost)]);
  return (host) => isPlaceholderHost(host) || configured.has(plainHost(host)) || isDeclared(host, destinations);
}

/** Roughly who owns a name: its last two labels. */
export const domainOf = (host: string): string => plainHost(host).split('.').slice(-2).join('.');
