import type { Rule } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/model/severity';
import { finding } from '../../finding';
import { agentRule, lines } from '../agent-rule';
import { faultsOf } from './faults';

export const cardShape: Rule = agentRule({
  id: 'a2a.card-shape',
  severity: 'medium',
  cwe: ['CWE-20'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'The agent card is malformed',
    why: 'A card is all that a reviewer and a client know of an agent. Where it lacks a required field or repeats a skill’s id, each client fills the gap in its own way.',
    example: 'A card requires the scheme `oauth` and does not define it.',
    remedy: 'Ask the publisher to correct the card against the A2A version that it names.',
  },
  check({ card }) {
    const faults = faultsOf(card).sort(bySeverity);
    if (!faults[0]) return [];
    const said = [...new Set(faults.map(({ says }) => says))];
    const more = said.length > 1 ? ` (and ${said.length - 1} more)` : '';
    return [finding('card', faults[0].severity, `${faults[0].says}${more}.`, { Faults: lines(said) })];
  },
});
