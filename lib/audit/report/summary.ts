import { GATE_CONDITIONS } from '@/lib/audit/gate/conditions';
import { DEPTHS, type ToolDepth } from '@/lib/audit/model/behaviour';
import { UNLISTED } from '@/lib/audit/model/unobserved';
import { atLeast, SEVERITIES } from '@/lib/audit/model/severity';
import { groupBy } from '@/lib/audit/snapshot/json';
import { isInspectionRule } from '@/lib/audit/suites/is-inspection-rule';
import { ruleById } from '@/lib/audit/suites/registry';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { SOURCE_TITLES, TURNED_OFF } from '@/lib/platform/outside-sources';
import type { Report, ReportedFinding, ServerReport } from './report';

const MAX_LIST = 400;

export type Verdict = 'passed' | 'failed' | 'incomplete';

export function verdictOf({ servers, failOn, status }: Report): Verdict {
  const fails = ({ severity, exception }: ReportedFinding): boolean => !exception && atLeast(severity, failOn);
  if (servers.some(({ findings }) => findings.some(fails))) return 'failed';
  return status === 'complete' ? 'passed' : 'incomplete';
}

export const VERDICT_WORDS: Record<Verdict, string> = { passed: 'Passed', failed: 'Failed', incomplete: 'Incomplete' };

/** What stands behind the verdict, in a sentence or two. */
export function summaryOf({ servers, problems, failOn }: Report): string {
  const all = servers.flatMap(({ findings }) => findings);
  const standing = all.filter(({ exception }) => !exception);
  const severities = standing.map(({ severity }) => severity);
  const counts = SEVERITIES.flatMap((severity) => {
    const count = severities.filter((other) => other === severity).length;
    return count > 0 ? [`${count} ${severity}`] : [];
  });
  const unfinished = servers.filter(({ status }) => status === 'incomplete').length;
  const clauses = [
    counted(servers.length, 'server'),
    severities.length > 0 ? `${counted(severities.length, 'finding')} (${counts.join(', ')})` : 'no findings',
    ...(all.length > standing.length ? [`${all.length - standing.length} excepted`] : []),
    ...(unfinished > 0 ? [`${counted(unfinished, 'server')} not fully checked`] : []),
    ...(problems.length > 0 ? [`${counted(problems.length, 'problem')} with the input`] : []),
  ];
  const stops = gateWords(standing.filter(({ severity }) => atLeast(severity, failOn)));
  const threshold = stops ? ` The gate stops on ${stops}.` : ` The audit fails at ${failOn} or above.`;
  return `${clauses.join(', ')}.${severities.length > 0 ? threshold : ''}`;
}

function gateWords(findings: readonly ReportedFinding[]): string {
  const met = Object.entries(GATE_CONDITIONS).filter(([id]) => findings.some(({ gate }) => gate?.includes(id)));
  return new Intl.ListFormat('en').format(met.map(([, words]) => words));
}

/** What the gate, an exception and other findings add to one, a line each. */
export function notesOn(finding: ReportedFinding, { findings }: ServerReport): string[] {
  const { exception, gate, related, subject } = finding;
  const rules = new Set(findings.filter(({ fingerprint }) => related.includes(fingerprint)).map(({ rule }) => rule));
  const same = rules.size > 0 ? [`The same flaw as ${[...rules].join(', ')}.`] : [];
  if (!exception)
    return gate?.length ? [...same, `Stops the gate: ${gateWords([finding])}. Subject: ${subject}`] : same;
  const state = exception.expiresAt ? `Excepted through ${exception.expiresAt.slice(0, 10)}` : 'A false positive';
  return [...same, `${state} (${exception.owner}): ${exception.reason}`];
}

/** Worst first, but with the findings of one flaw side by side. */
export function inReadingOrder({ findings }: ServerReport): ReportedFinding[] {
  const byPrint = new Map(findings.map((finding) => [finding.fingerprint, finding]));
  return [...new Set(findings.flatMap((one) => [one, ...one.related.flatMap((print) => byPrint.get(print) ?? [])]))];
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

/** One line for each kind of reason, as its opening words tell them apart. Untested tools have a finding. */
function whyPartly(tools: readonly ToolDepth[]): string[] {
  const partial = tools.filter(({ depth }) => depth === 'partial');
  const kinds = groupBy(partial, ({ reason }) => reason?.split(' ', 3).join(' ') ?? '');
  return [...kinds.values()].map(([first, ...rest]) => {
    const others = rest.length > 0 ? ` and ${rest.length} more` : '';
    return shorten(`${DEPTHS.partial}: "${first?.tool}"${others}. ${first?.reason}`, MAX_LIST);
  });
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
    ...whyPartly(tools),
    ...(destinations.length > 0 ? [shorten(`Reached for: ${destinations.join(', ')}`, MAX_LIST)] : []),
    ...(programs.length > 0 ? [shorten(`Started: ${programs.join(', ')}`, MAX_LIST)] : []),
  ];
}

const reasonsOf = (checks: ServerReport['checks']): string[] => [
  ...new Set(checks.flatMap(({ reason }) => reason ?? [])),
];

/** Each reason for which a server's audit is incomplete, once. */
export function gapsOf({ status, failure, checks }: ServerReport): string[] {
  if (status === 'complete') return [];
  const unmade = checks.filter(({ outcome }) => outcome !== 'not-applicable');
  const all = reasonsOf(unmade);
  if (!failure || !all.includes(failure.message)) return all;
  // Beside the failure, what merely follows from it or from an outside source would hide the one thing to fix.
  const others = reasonsOf(unmade.filter(({ rule }) => !ruleById(rule)?.asksOutside));
  return [failure.message, ...others.filter((text) => !failure.message.startsWith(text) && !text.startsWith(UNLISTED))];
}

/** What outside sources could not tell or were not asked, and what of its files was not read. Each is a labelled line. */
export function unknownsOf(server: ServerReport): { label: string; text: string }[] {
  const checks = server.checks.filter(({ rule }) => ruleById(rule)?.asksOutside || isInspectionRule(rule));
  const gaps = gapsOf(server);
  const unknown = reasonsOf(checks.filter(({ outcome }) => outcome !== 'not-applicable'))
    .filter((reason) => !gaps.some((gap) => gap.startsWith(reason)) && !reason.startsWith(UNLISTED))
    .map((reason) => reason.replace(/^Unknown[.:] /, ''));
  const unasked = reasonsOf(checks.filter(({ outcome }) => outcome === 'not-applicable'));
  const off = Object.values(SOURCE_TITLES).filter((title) =>
    unasked.some((reason) => reason.startsWith(TURNED_OFF) && reason.includes(title)),
  );
  const distinct = [...new Set(unknown)].filter(
    (text) => !unknown.some((more) => more !== text && more.includes(text)),
  );
  return [
    ...distinct.map((text) => ({ label: 'Unknown', text })),
    ...(off.length > 0 ? [{ label: TURNED_OFF, text: `${off.join('; ')}.` }] : []),
  ];
}
