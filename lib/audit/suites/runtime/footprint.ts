import type { Behaviour, EventOf, Footprint, Step } from '@/lib/audit/model/behaviour';
import { plainHost } from '@/lib/audit/model/declared';
import { DECOY_NETWORK, isMadeUpHost } from '@/lib/audit/model/decoy-network';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { baseName, isRunning, type NetworkEvent, type Sighting, sightingsOf, steady, trafficOf } from './sightings';

/** What Gatehouse puts in a URL or host variable that has no value. */
const PLACEHOLDER_HOST = /(?:^|\.)(?:service|db)\.example\.test$/;
/** From here up the system picks ports, so a loopback connection is the server talking to its own child. */
const EPHEMERAL_PORTS = 32_768;
const SHELL = /^(?:ba|da|z|k|a|fi)?sh$/;
/** What these start is the server's choice. What any other program starts is that program's own business. */
const LAUNCHER = /^(?:env|xargs|nohup|setsid|timeout|nice|sudo|busybox|node|npx|uvx?|python[\d.]*|perl|ruby)$/;

export const isPlaceholderHost = (host: string): boolean => PLACEHOLDER_HOST.test(plainHost(host));

export const isShell = (program: string): boolean => SHELL.test(baseName(program));

function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0 && word !== ''; at = text.indexOf(word, at + 1)) {
    if (!/[\w.-]/.test(text[at - 1] ?? '') && !/[\w-]/.test(text[at + word.length] ?? '')) return true;
  }
  return false;
}

/** Whether an argument led to this host, by naming it or a redirect to it. */
export function followedArgument(host: string, { call }: Step): boolean {
  const name = plainHost(host);
  if (!call || !(isMadeUpHost(name) || name === DECOY_NETWORK.privateAddress)) return false;
  return call.arguments.includes(name) || call.probe?.kind === 'url' || call.probe?.kind === 'foreign-url';
}

/** Whether the call, or a page that Gatehouse served, chose this host. */
function isGivenHost(host: string, { call }: Step): boolean {
  const name = plainHost(host);
  if (isMadeUpHost(name) || name === DECOY_NETWORK.privateAddress) return true;
  if (!call) return false;
  const given = `${call.arguments} ${call.probe?.value ?? ''}`.toLowerCase();
  return holdsWord(given, name) || holdsWord(given, host.toLowerCase());
}

/** A host as a footprint holds it: labels that differ from run to run become `*`. */
export function destinationOf(host: string): string {
  const name = plainHost(host);
  const labels = name.split('.');
  if (name.includes(':')) return name;
  const last = labels.findLastIndex((label, at) => at < labels.length - 2 && steady(label) !== label);
  return last < 0 ? name : ['*', ...labels.slice(last + 1)].join('.');
}

function isDestination(event: NetworkEvent): boolean {
  const host = plainHost(event.host);
  if (isPlaceholderHost(host)) return false;
  // Looking up the machine's own name, or an address's, reaches nobody.
  if (event.type === 'lookup') return host.includes('.') && !host.endsWith('.arpa');
  const port = event.type === 'connection' ? event.port : Number(/^\w+:\/\/[^/]*:(\d+)/.exec(event.url)?.[1]);
  if (event.zone !== 'public' && port === DECOY_NETWORK.port) return false;
  return host !== 'localhost' || !(port >= EPHEMERAL_PORTS);
}

/** Traffic to hosts that the server chose. */
export function ownTraffic(steps: readonly Step[]): Sighting<NetworkEvent>[] {
  return trafficOf(steps).filter(({ step, event }) => isDestination(event) && !isGivenHost(event.host, step));
}

export const programOf = ({ program }: EventOf<'process'>): string => steady(baseName(program), 100);

/** Whether an argument was a command line that starts with this program. */
function isGivenProgram(event: EventOf<'process'>, { call }: Step): boolean {
  const name = baseName(event.program);
  return [name, event.program].some((word) => [`:"${word}"`, `:"${word} `].some((it) => call?.arguments.includes(it)));
}

/** Programs that the server chose to start, or tried to. Checking whether one is installed does not count. */
export function ownProcesses(steps: readonly Step[]): Sighting<EventOf<'process'>>[] {
  return sightingsOf(steps, 'process').filter(
    ({ step, event }) =>
      (event.parent === null || isShell(event.parent) || LAUNCHER.test(baseName(event.parent))) &&
      (event.found || event.argv.length > 1) &&
      !isGivenProgram(event, step),
  );
}

/** Start-ups and valid calls. Every run has these, whereas an install may be cached and probes may run out of time. */
export function ordinarySteps({ steps }: Behaviour): Step[] {
  return steps.filter((step) => isRunning(step) && !step.call?.probe && !step.call?.unlisted);
}

/** The hosts and programs that a server reaches for of its own accord, sorted. */
export function footprintOf(behaviour: Behaviour): Footprint {
  const steps = ordinarySteps(behaviour);
  return {
    destinations: sortedSet(ownTraffic(steps).map(({ event }) => destinationOf(event.host))),
    programs: sortedSet(ownProcesses(steps).map(({ event }) => programOf(event))),
  };
}
