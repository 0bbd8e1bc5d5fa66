import { toolsThatCan } from '@/lib/audit/model/capability';
import { isDeclared, plainHost } from '@/lib/audit/model/declared';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { ACCESS_DAYS } from '@/lib/audit/model/telemetry';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { counted } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { telemetryRule } from '../telemetry-rule';

const METADATA_SERVICES = ['169.254.0.0/16', 'fd00:ec2::254', 'metadata.google.internal'];

const isMetadata = (host: string): boolean => isDeclared(host, METADATA_SERVICES);

function findingOn(host: string): FindingDraft {
  const [subject, facts] = [`host:${host}`, { Host: host }];
  return isMetadata(host)
    ? finding(subject, 'critical', `A call to the cloud metadata address ${host} went through.`, facts)
    : finding(subject, 'high', `A call to ${host}, which it does not declare, went through.`, facts, 'high');
}

/** Where a caller can aim one of its tools, the attempt need not be the server's own idea. */
function refusalOf(host: string, canBeAimed: boolean): FindingDraft {
  const message = `It tried to connect to ${host}, which it does not declare, and the sandbox refused.`;
  return finding(`refused:${host}`, canBeAimed ? 'medium' : 'high', message, { Host: host });
}

export const newDestination = telemetryRule({
  id: 'telemetry.new-destination',
  version: 1,
  severity: 'critical',
  hazard: 'unexpected-access',
  cwe: ['CWE-918'],
  owasp: [],
  doc: {
    title: 'It reached for a destination that was not declared',
    why: 'Data may have gone somewhere that nobody reviewed. A call that went through is high, and critical for a cloud metadata address; a server that declares no destination gets one low finding for all other hosts. A connection that the sandbox refused is high, or medium if callers can aim one of its tools.',
    example: 'A server that declares `api.example.test` fetches `files.example.test`.',
    remedy: `Add an allow-list at the gateway, or declare the host and have the server re-approved. It resolves when the host is declared, or after ${ACCESS_DAYS} days without another call.`,
  },
  check({ destinations, refusedHosts, knownHosts, tools }, { settings }) {
    const declared = [...settings.destinations, ...knownHosts];
    // A wildcard is no permission for the metadata service.
    const named = declared.filter((line) => !line.includes('*'));
    const unknownOf = (hosts: string[]): string[] =>
      sortedSet(hosts.map(plainHost)).filter((host) => host && !isDeclared(host, isMetadata(host) ? named : declared));

    // An address in the arguments of a tool that cannot reach out is only text.
    const reaching = [...toolsThatCan(tools, 'sends-outward'), ...toolsThatCan(tools, 'executes')];
    const inert = new Set<string | null>(tools.map(({ tool }) => tool).filter((tool) => !reaching.includes(tool)));
    const reached = unknownOf(destinations.filter(({ tool }) => !inert.has(tool)).map(({ host }) => host));
    const refused = unknownOf(refusedHosts).map((host) => refusalOf(host, reaching.length > 0));
    if (settings.destinations.length > 0) return [...reached.map(findingOn), ...refused];

    const others = reached.filter((host) => !isMetadata(host));
    const summary: FindingDraft = {
      ...{ subject: 'undeclared', severity: 'low', confidence: 'high', tool: null, evidence: {} },
      message: `It declares no destination, and calls went to ${counted(others.length, 'host')}, such as ${others[0]}.`,
    };
    return [...reached.filter(isMetadata).map(findingOn), ...refused, ...(others.length > 0 ? [summary] : [])];
  },
});
