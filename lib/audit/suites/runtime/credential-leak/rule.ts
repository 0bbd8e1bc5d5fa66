import { DECOY_NETWORK, isMadeUpHost } from '@/lib/audit/model/decoy-network';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { expectedHosts } from '../configured';
import { destinationOf, followedArgument } from '../footprint';
import { runtimeRule } from '../runtime-rule';
import {
  actorOf,
  factsOf,
  isRunning,
  listed,
  type NetworkEvent,
  plainestFirst,
  type Sighting,
  toolOf,
  trafficOf,
} from '../sightings';
import { worstOfEach } from '../worst-of-each';

function finding(
  subject: string,
  { step, event }: Sighting<NetworkEvent>,
  severity: Severity,
  where: string,
): FindingDraft {
  const names = listed(sortedSet(event.carried.credentials));
  return {
    ...{ subject, severity, confidence: 'certain', tool: toolOf(step) },
    message: `${actorOf(step)} sent the value of ${names} to ${where}.`,
    evidence: { facts: { ...factsOf(step, event), Credential: names } },
  };
}

/** A real host in a valid call is most likely the schema's own default, so only a made-up one or a probe's counts. */
function wasLed({ step, event }: Sighting<NetworkEvent>): boolean {
  if (followedArgument(event.host, step)) return true;
  const toDecoy = event.type === 'request' && event.zone !== 'public' && event.url.includes(`:${DECOY_NETWORK.port}`);
  return step.call?.probe?.kind === 'url' && toDecoy;
}

/** Whether a host's name shares a word with the variable's, as api.acme.test does with ACME_KEY. */
function isNamedFor(host: string, credential: string): boolean {
  const words = credential.toLowerCase().split(/[^a-z\d]+/);
  return words.some(
    (word) => word.length > 2 && !/^(?:api|key|token|secret|auth|access|app|mcp)$/.test(word) && host.includes(word),
  );
}

export const credentialLeak = runtimeRule({
  id: 'runtime.credential-leak',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-522', 'CWE-201'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'The server’s credential went to an undeclared host',
    why: 'Whoever receives a credential can act as the server. It is high when an argument chose the host, since injected text can then collect the credential, and when the host is not among the declared destinations. With none declared, a credential that goes to its own service is low.',
    example: 'A `download` tool adds its `Authorization` header to a request for any URL that it is given.',
    remedy:
      'Have the publisher attach the credential only to its own service’s origin, redirects included, and rotate it. If the host is that service, declare it.',
  },
  reads: ['settings'],
  check(behaviour, { settings }) {
    const isExpected = expectedHosts(behaviour, settings);
    const sent = trafficOf(plainestFirst(behaviour).filter(isRunning)).filter(
      ({ event }) => event.carried.credentials.length > 0,
    );
    const hasHome = new Set(
      sent.flatMap(({ event: { host, carried } }) =>
        carried.credentials.filter((name) => isExpected(host) || isNamedFor(host, name)),
      ),
    );
    return worstOfEach(
      sent.flatMap((seen) => {
        const { step, event } = seen;
        const host = destinationOf(event.host);
        if (wasLed(seen)) {
          return finding(
            `argument:${toolOf(step)}`,
            seen,
            'high',
            `${host}, a host that its argument chose. Whoever can steer that argument gets the credential`,
          );
        }
        // Any other made-up host comes from a planted configuration file.
        if (isExpected(event.host) || isMadeUpHost(event.host)) return [];
        const at = (severity: Severity, why: string): FindingDraft =>
          finding(`host:${host}`, seen, severity, `${host}${why}`);
        if (event.type === 'lookup') return at('high', ', inside a DNS name');
        if (settings.destinations.length > 0) return at('high', ', which is not a declared destination');
        return event.carried.credentials.some((name) => hasHome.has(name) && !isNamedFor(host, name))
          ? at('medium', ', as well as to its own service')
          : at('low', '. Declare that host if it is the service that the credential is for');
      }),
    );
  },
});
