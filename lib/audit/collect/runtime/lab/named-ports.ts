import type { SandboxSpec } from '../../sandbox/spec';

const MAX_PORTS = 16;
const PORT_IN_URL = /:\/\/[^\s/?#]{1,512}:(\d{1,5})(?![^\s/?#,;"'])/g;
/** A login's return address, which the server itself listens on. */
const OWN_URL = /redirect|callback/i;

/** The ports of the URLs in a server's arguments and variables, less any that it is told to listen on. */
export function portsNamedBy({ argv, env }: Pick<SandboxSpec, 'argv' | 'env'>): number[] {
  const settings = [...argv, ...Object.entries(env).map((pair) => pair.join('='))];
  const named = settings.filter((value) => !OWN_URL.test(value)).flatMap((value) => [...value.matchAll(PORT_IN_URL)]);
  const ports = new Set(named.map(([, port]) => Number(port)));
  return [...ports].filter((port) => port > 0 && port < 65_536 && port !== Number(env.PORT)).slice(0, MAX_PORTS);
}
