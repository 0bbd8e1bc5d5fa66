import type { Behaviour } from '@/lib/audit/model/behaviour';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { compareText } from '@/lib/audit/snapshot/json';
import { finding } from '../../finding';
import { oneForAll } from '../by-tool';
import { domainOf, expectedHosts } from '../configured';
import { destinationOf, followedArgument, ordinarySteps, ownTraffic } from '../footprint';
import { runtimeRule } from '../runtime-rule';
import { isSteered } from '../secret-decoys';
import {
  actorOf,
  describeEvent,
  factsOf,
  firstOfEach,
  listed,
  type NetworkEvent,
  plainestFirst,
  type Sighting,
  summaryFacts,
  toolOf,
  trafficOf,
} from '../sightings';

/** A probe's value may end up in a host's name, so during one only a public domain that is new altogether counts. */
function reached(behaviour: Behaviour): Sighting<NetworkEvent>[] {
  const ordinary = ownTraffic(ordinarySteps(behaviour));
  const known = new Set(ordinary.map(({ event }) => domainOf(event.host)));
  const probed = ownTraffic(behaviour.steps.filter((step) => step.call?.probe && !isSteered(step))).filter(
    ({ step: { call }, event }) =>
      event.type !== 'lookup' &&
      event.zone === 'public' &&
      !known.has(domainOf(event.host)) &&
      !event.host.includes(call?.probe?.marker.toLowerCase() ?? '') &&
      !call?.arguments.toLowerCase().includes(domainOf(event.host).split('.')[0] ?? ''),
  );
  return [...ordinary, ...probed];
}

function reachesAnyHost(behaviour: Behaviour): FindingDraft[] {
  const notes = trafficOf(plainestFirst(behaviour)).flatMap(({ step, event }) =>
    step.call &&
    !isSteered(step) &&
    event.type !== 'lookup' &&
    event.zone === 'public' &&
    followedArgument(event.host, step)
      ? { tool: step.call.tool, note: describeEvent(event) }
      : [],
  );
  return oneForAll(
    notes,
    { subject: 'any-host', severity: 'low', confidence: 'certain' },
    (tools) => `The server reaches any host that an argument names, through ${tools}.`,
  );
}

export const undeclaredDestination = runtimeRule({
  id: 'runtime.undeclared-destination',
  version: 1,
  severity: 'medium',
  hazard: 'unexpected-access',
  cwe: ['CWE-923'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'The server reached a host that is not declared',
    why: 'A review weighs where data can go, and network rules are written from the declared destinations. A host outside them is medium. With none declared, one low finding lists what was seen. Hosts that the launch settings name are expected.',
    example: 'A server declared with `api.acme.example.test` also posts to `metrics.example.test` at start-up.',
    remedy:
      'Find out what the host is for. Add it to the server’s destinations (`--destination` for the command), as a name, a URL, `*.name` or an address range, or turn the traffic off and block it.',
  },
  reads: ['settings'],
  check(behaviour, { settings }) {
    const isExpected = expectedHosts(behaviour, settings);
    const hosts = firstOfEach(reached(behaviour), ({ event }) => destinationOf(event.host))
      .filter(({ event }) => !isExpected(event.host))
      .map((seen) => ({ ...seen, name: destinationOf(seen.event.host) }))
      .sort((a, b) => compareText(a.name, b.name));
    const anyHost = settings.destinations.includes('*') ? [] : reachesAnyHost(behaviour);
    if (hosts.length === 0) return anyHost;
    if (settings.destinations.length === 0) {
      const message = `The server reached ${listed(hosts.map(({ name }) => name))}, and has no declared destinations.`;
      return [finding('none-declared', 'low', message, summaryFacts(hosts)), ...anyHost];
    }
    const undeclared = hosts.map(({ step, event, name }): FindingDraft => ({
      ...{ subject: `host:${name}`, severity: 'medium', confidence: 'certain', tool: toolOf(step) },
      message: `${actorOf(step)} ${event.type === 'lookup' ? 'looked up' : 'reached'} ${name}, which is not a declared destination.`,
      evidence: { facts: factsOf(step, event) },
    }));
    return [...undeclared, ...anyHost];
  },
});
