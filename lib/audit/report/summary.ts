import { DEPTHS } from '@/lib/audit/model/behaviour';
import { atLeast, SEVERITIES } from '@/lib/audit/model/severity';
import { counted, shorten } from '@/lib/audit/text/shorten';
import type { Report, ServerReport } from './report';

const MAX_LIST = 400;

export type Verdict = 'passed' | 'failed' | 'incomplete';

export function verdictOf({ servers, failOn, status }: Report): Verdict {
  if (servers.some(({ findings }) => findings.some(({ severity }) => atLeast(severity, failOn)))) return 'failed';
  return status === 'complete' ? 'passed' : 'incomplete';
}

export const VERDICT_WORDS: Record<Verdict, string> = { passed: 'Passed', failed: 'Failed', incomplete: 'Incomplete' };

/** What stands behind the verdict, in a sentence or two. */
export function summaryOf({ servers, problems, failOn }: Report): string {
  const severities = servers.flatMap(({ findings }) => findings.map(({ severity }) => severity));
  const counts = SEVERITIES.flatMap((severity) => {
    const count = severities.filter((other) => other === severity).length;
    return count > 0 ? [`${count} ${severity}`] : [];
  });
  const unfinished = servers.filter(({ status }) => status === 'incomplete').length;
  const clauses = [
    counted(servers.length, 'server'),
    severities.length > 0 ? `${counted(severities.length, 'finding')} (${counts.join(', ')})` : 'no findings',
    ...(unfinished > 0 ? [`${counted(unfinished, 'server')} not fully checked`] : []),
    ...(problems.length > 0 ? [`${counted(problems.length, 'problem')} with the input`] : []),
  ];
  return `${clauses.join(', ')}.${severities.length > 0 ? ` The audit fails at ${failOn} or above.` : ''}`;
}

/** What was listed and how, as short phrases. */
export function factsOf({ snapshot }: ServerReport): string[] {
  if (!snapshot) return [];
  const { tools, prompts, resources, artifact, listing } = snapshot;
  return [
    counted(tools.length, 'tool'),
    prompts.length > 0 && counted(prompts.length, 'prompt'),
    resources.length > 0 && counted(resources.length, 'resource'),
    artifact?.version && `version ${artifact.version}`,
    artifact?.resolvedAsOf && `dependencies as of ${artifact.resolvedAsOf.slice(0, 10)}`,
    listing.origin === 'saved' && 'saved catalogue, not live',
    listing.protocolVersion && `MCP ${listing.protocolVersion}`,
    listing.transport,
  ].filter((fact): fact is string => Boolean(fact));
}

/** How far the runtime test got and what it saw, a line each. */
export function behaviourOf({ behaviour }: ServerReport): string[] {
  if (!behaviour) return [];
  const { calls, tools, destinations, programs } = behaviour;
  const depths = Object.entries(DEPTHS).flatMap(([depth, words]) => {
    const count = tools.filter((tool) => tool.depth === depth).length;
    return count > 0 ? [`${counted(count, 'tool')} ${words.toLowerCase()}`] : [];
  });
  return [
    `In the sandbox: ${[counted(calls, 'call'), ...depths].join(', ')}`,
    ...(destinations.length > 0 ? [shorten(`Reached for: ${destinations.join(', ')}`, MAX_LIST)] : []),
    ...(programs.length > 0 ? [shorten(`Started: ${programs.join(', ')}`, MAX_LIST)] : []),
  ];
}

/** Each reason for which a server's audit is incomplete, once. */
export function gapsOf({ status, checks }: ServerReport): string[] {
  if (status === 'complete') return [];
  return [
    ...new Set(checks.flatMap(({ outcome, reason }) => (reason && outcome !== 'not-applicable' ? [reason] : []))),
  ];
}
