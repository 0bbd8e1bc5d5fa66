import { requiresAuthentication } from '@/lib/audit/card/read-card';
import type { AgentCall } from '@/lib/audit/model/agent';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { isObserved } from '@/lib/audit/model/unobserved';
import { finding } from '../../finding';
import { agentRule, described, lines } from '../agent-rule';

const OPEN = 'The card requires no authentication, and the agent is not recorded as public.';

function letIn(subject: string, severity: Severity, how: string, calls: AgentCall[]): FindingDraft[] {
  const accepted = calls.filter(({ answer }) => answer === 'served' || answer === 'not-found');
  if (accepted.length === 0) return [];
  const message = `The card requires authentication, but the agent answers a request for tasks ${how}.`;
  const draft = finding(subject, severity, message, { Calls: lines(accepted.map(described)) });
  if (accepted.some(({ answer }) => answer === 'served')) return [draft];
  // "No such task" is the agent's own answer, though one could also use it to turn strangers away.
  return [{ ...draft, severity: 'high', confidence: 'medium' }];
}

export const authentication: Rule = agentRule({
  id: 'a2a.authentication',
  severity: 'critical',
  cwe: ['CWE-306', 'CWE-287'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'The authentication that the card declares is not enforced',
    why: 'A card only describes authentication: the SDKs leave enforcing it to the agent. Gatehouse asks each endpoint for tasks with no credential, then with a made-up one. A card that requires none is low, unless the agent is recorded as public.',
    example: 'A card requires a bearer token, and `ListTasks` succeeds without one.',
    remedy: 'Have the agent verify a credential on every request, on each of its bindings.',
  },
  reads: ['accessSetup'],
  check({ card, enforcement }, { accessSetup }) {
    if (!requiresAuthentication(card)) {
      return accessSetup?.isPublic ? [] : [finding('open', 'low', OPEN, { 'Required by the card': 'nothing' })];
    }
    if (!isObserved(enforcement)) return enforcement;
    const { endpoints, gap } = enforcement;
    const anonymous = endpoints.map((tested) => tested.anonymous);
    const madeUp = endpoints.flatMap((tested) => tested.madeUp ?? []);
    const findings = [
      ...letIn('anonymous', 'high', 'that has no credential', anonymous),
      ...letIn('made-up', 'critical', 'that has a made-up credential', madeUp),
    ];
    return gap ? { findings, gap } : findings;
  },
});
