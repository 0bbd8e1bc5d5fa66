import type { Agent, AgentCall } from '@/lib/audit/model/agent';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import { shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import { inspectionRule } from '../inspection-rule';

interface AgentRule extends Pick<Rule, 'id' | 'severity' | 'cwe' | 'owasp' | 'doc'> {
  version?: number;
  hazard?: Rule['hazard'];
  /** Besides the agent and the settings. */
  reads?: Rule['reads'];
  check(agent: Agent, input: RuleInput): ReturnType<Rule['check']>;
}

/** An outage of an agent that nobody registered closes no finding, and leaves the MCP server's audit complete. */
function asOptional(reply: ReturnType<Rule['check']>): ReturnType<Rule['check']> {
  if ('skipped' in reply) return { findings: [], gap: reply.skipped, awaitsSetup: true };
  return 'gap' in reply ? { ...reply, awaitsSetup: true } : reply;
}

export function agentRule({ version = 1, hazard = null, reads = [], ...given }: AgentRule): Rule {
  const rule = inspectionRule('agent', { ...given, version, hazard, suite: 'a2a', reads: [...reads, 'settings'] });
  return {
    ...rule,
    check: (input) => (input.settings.source.type === 'remote' ? asOptional(rule.check(input)) : rule.check(input)),
  };
}

const MAX_LINES = 20;

/** A bounded list. It still changes with what it leaves out, so that triage ends when that does. */
export function lines(all: readonly string[]): string {
  const shown = all.slice(0, MAX_LINES).map((line) => shorten(line, 300));
  const rest = all.slice(MAX_LINES);
  return [...shown, ...(rest.length > 0 ? [`and ${rest.length} more, digest ${digestOf(rest)}`] : [])].join('\n');
}

const ANSWERS = { served: 'served', 'not-found': 'no such task', refused: 'refused', other: 'an error' };

export function described({ operation, method, url, headerNames, status, answer }: AgentCall): string {
  const sent = headerNames.join(', ') || 'no credential';
  return `${operation}: ${method} ${shorten(url, 300)} with ${sent} → HTTP ${status}, ${ANSWERS[answer]}`;
}
