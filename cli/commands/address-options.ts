import { InvalidArgumentError } from 'commander';
import { portSchema } from '@/lib/platform/config';

/** An empty variable counts as unset. */
export function portParser<Unset>(unset: Unset): (text: string) => number | Unset {
  return (text) => {
    if (!text.trim()) return unset;
    const port = portSchema.safeParse(text.trim());
    if (!port.success) throw new InvalidArgumentError('A port is a number from 1 to 65535.');
    return port.data;
  };
}

export function parseHost(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1');
  // To Node an empty address means every interface.
  if (!/^[\w.:-]+$/.test(host)) throw new InvalidArgumentError('Give an address, such as 127.0.0.1 or 0.0.0.0.');
  return host;
}
