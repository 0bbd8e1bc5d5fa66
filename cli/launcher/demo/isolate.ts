import ipaddr from 'ipaddr.js';
import { SETTING_NAMES } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { literalAddresses } from '@/lib/platform/http/address';
import { say } from '../terminal';

/** These lead to no real data or service. The demo's folder is found from the real one's. */
const HARMLESS = [
  'PORT',
  'GATEHOUSE_GATEWAY_PORT',
  'GATEHOUSE_LOG_LEVEL',
  'GATEHOUSE_DATA_DIR',
  'GATEHOUSE_SOURCES_OFF',
];

/** Keeps the demo from other machines, and from whatever a real installation's settings name. */
export function isolateDemo(host: string): void {
  const addresses = literalAddresses(host);
  const isLoopback = addresses.length > 0 && addresses.every((address) => ipaddr.parse(address).range() === 'loopback');
  if (!isLoopback) {
    throw new AppError(
      'invalid',
      `The demo’s sign-ins are public, so it listens only on loopback, not on ${host}. Leave out --host; from another machine, use an SSH tunnel.`,
    );
  }
  const ignored = SETTING_NAMES.filter((name) => !HARMLESS.includes(name) && process.env[name]?.trim());
  for (const name of ignored) process.env[name] = '';
  if (ignored.length > 0) say(`The demo keeps apart from real data, so it ignores ${ignored.join(', ')}.`);
  process.env.GATEHOUSE_SOURCES_OFF = 'all';
}
