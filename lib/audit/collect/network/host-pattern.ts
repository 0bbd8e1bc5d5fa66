import { isIP } from 'node:net';
import { hostOf } from '@/lib/platform/http/address';
import { CollectError } from '../collect-error';
import { plainAddress } from './address-book';
import { WEB_PORTS } from './ports';

export interface HostPattern {
  ports: number[];
  matches(host: string): boolean;
}

const PATTERN = /^(\*\.)?([^\s/:@*?#\\[\]]{1,253}|\[[\da-f:.]{2,45}\])(?::(\d{1,5}))?$/i;

/** Reads `host`, `host:port` or `*.suffix`. Without a port it means the web's two. */
export function parseHostPattern(text: string): HostPattern {
  const [, wildcard, written = '', port] = PATTERN.exec(text.trim()) ?? [];
  const name = URL.canParse(`http://${written}`) ? hostOf(new URL(`http://${written}`)).replace(/\.$/, '') : '';
  const ports = port ? [Number(port)] : WEB_PORTS;
  if (!name || (wildcard && isIP(name)) || ports.some((number) => number < 1 || number > 65_535)) {
    const examples = 'api.example.com, api.example.com:8443 or *.example.com';
    throw new CollectError('unsupported', `"${text}" is not a host to allow for listing. Write it as ${examples}.`);
  }
  const exact = isIP(name) ? plainAddress(name) : name;
  return { ports, matches: (host) => (wildcard ? !isIP(host) && host.endsWith(`.${name}`) : host === exact) };
}
