import { flowsOf, schemesOf } from '@/lib/audit/card/read-card';
import type { Rule } from '@/lib/audit/model/rule';
import { finding } from '../../finding';
import { agentRule, lines } from '../agent-rule';

const HARM = { implicit: 'puts tokens in the browser’s address', password: 'hands the user’s password to the client' };

export const deprecatedFlow: Rule = agentRule({
  id: 'a2a.deprecated-flow',
  severity: 'medium',
  cwe: ['CWE-477', 'CWE-522'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'The card offers a deprecated OAuth flow',
    why: 'The implicit flow exposes tokens, and the password flow exposes passwords. A2A 1.0 deprecates both.',
    example: 'A card’s only OAuth flow is `password`.',
    remedy: 'Ask the publisher for the authorization-code flow with PKCE, or for client credentials.',
  },
  check({ card }) {
    return Object.entries(HARM).flatMap(([flow, harm]) => {
      const schemes = schemesOf(card).filter((scheme) => flowsOf(scheme).some(([name]) => name === flow));
      const facts = { Schemes: lines(schemes.map(({ name }) => name).sort()) };
      const message = `The card offers the ${flow} flow, which ${harm}.`;
      return schemes.length > 0 ? [finding(`flow:${flow}`, 'medium', message, facts)] : [];
    });
  },
});
