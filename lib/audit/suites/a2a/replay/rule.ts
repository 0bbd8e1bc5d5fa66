import type { Rule } from '@/lib/audit/model/rule';
import { isObserved } from '@/lib/audit/model/unobserved';
import { finding } from '../../finding';
import { agentRule, described } from '../agent-rule';

export const replay: Rule = agentRule({
  id: 'a2a.replay',
  severity: 'low',
  cwe: ['CWE-294'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'A replayed message is handled a second time',
    why: 'A retry or a captured request then repeats the work. A2A allows an agent to recognise a `messageId` and does not require it, so this is low.',
    example: 'The same message, sent twice, makes two tasks.',
    remedy:
      'If the agent’s work cannot be undone, ask the publisher to answer a known `messageId` with the first task.',
  },
  check({ replay: seen }) {
    if (!isObserved(seen)) return seen;
    const facts = { First: described(seen.first), Again: described(seen.second) };
    return seen.handledAgain ? [finding('message', 'low', 'The same message was handled twice.', facts)] : [];
  },
});
