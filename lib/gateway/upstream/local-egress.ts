import { openGateway, type Gateway } from '@/lib/audit/collect/network/gateway';
import type { HostPattern } from '@/lib/audit/collect/network/host-pattern';
import { WEB_PORTS } from '@/lib/audit/collect/network/ports';
import { redactorFor } from '@/lib/audit/collect/secrets/redact';
import { secretValues } from '@/lib/audit/collect/secrets/secret-values';
import { isDeclared } from '@/lib/audit/model/declared';
import { logEvent } from '@/lib/calls/writer';
import { MINUTE, now } from '@/lib/platform/clock';
import type { UpstreamRequest } from './upstream';

/** One connection logs a destination once in a window, and this many of them. */
const REFUSALS = { windowMs: 10 * MINUTE, destinations: 50 };
const SCHEME_PORTS = new Map(
  Object.entries({
    ...{ http: 80, ws: 80, https: 443, wss: 443, ssh: 22, smtp: 587, smtps: 465, imaps: 993, amqp: 5672, amqps: 5671 },
    ...{ postgres: 5432, postgresql: 5432, mysql: 3306, mssql: 1433, redis: 6379, rediss: 6379, mongodb: 27_017 },
  }),
);

function portsOf(word: string): number[] {
  const [, scheme = '', authority = ''] = /^(?:([^/]*):\/\/)?([^/?#]*)/.exec(word) ?? [];
  const written = /^(?:.*@)?(?:\[.*\]|[^:]*):(\d+)$/.exec(authority)?.[1];
  const port = written ? Number(written) : SCHEME_PORTS.get(scheme.toLowerCase());
  return port === undefined ? WEB_PORTS : [port];
}

/** Hosts are read as an audit reads them. Unlike there, ports count, and the words of a remark open nothing. */
export function egressPatterns(destinations: readonly string[]): HostPattern[] {
  return destinations.flatMap((line) => {
    const words = line.replace(/^\s*[*-]\s+(?=\S)|\([^()]*\)/g, ' ').match(/[^\s,;()]+/g) ?? [];
    return words
      .filter((word) => words.length === 1 || /[.:][^.:]/.test(word))
      .map((word) => ({ ports: portsOf(word), matches: (host: string) => isDeclared(host, [word]) }));
  });
}

function refusalLog({ route, caller, credentials }: UpstreamRequest): (destination: string) => void {
  // A server can spell a secret into a host name, which arrives in lower case.
  const secrets = secretValues(credentials).certain.map((secret, index) => [index, secret.toLowerCase()]);
  const redactor = redactorFor({ inline: Object.fromEntries(secrets), env: {}, headers: {} });
  const logged = new Set<string>();
  let windowEnd = 0;
  return (destination) => {
    const time = now().getTime();
    if (time >= windowEnd) {
      logged.clear();
      windowEnd = time + REFUSALS.windowMs;
    }
    if (logged.has(destination) || logged.size >= REFUSALS.destinations) return;
    logged.add(destination);
    const { actor, workload, tenant, tokenId, synthetic } = caller;
    logEvent({
      ...{ kind: 'call', outcome: 'denied', control: 'destination-list', destination: redactor.text(destination) },
      ...{ serverId: route.server.id, approvalId: route.approval.id, policyVersion: route.policyVersion },
      ...{ actor, workload, tenant, tokenId, synthetic },
    });
  };
}

/** A network that leads only to the approved destinations, through the address guard, and logs what it refuses. */
export function openEgress(request: UpstreamRequest): Promise<Gateway> {
  const { snapshot, allowedRanges } = request.route;
  const options = { allowedRanges, maxBytes: Infinity, onRefused: refusalLog(request) };
  return openGateway(egressPatterns(snapshot.settings.destinations), options);
}
