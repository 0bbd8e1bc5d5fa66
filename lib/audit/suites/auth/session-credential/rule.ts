import { boundaryRule, exchangeFacts } from '../boundary-rule';

export const sessionCredentialRule = boundaryRule('sessionAlone', {
  id: 'auth.session-credential',
  severity: 'high',
  cwe: ['CWE-287', 'CWE-613'],
  doc: {
    title: 'A session id works as a credential',
    why: 'Session ids are logged, and outlive a revoked token. MCP requires a token on every request.',
    example: '`initialize` needs a token, but `tools/list` needs only `Mcp-Session-Id`.',
    remedy: 'Verify the token on every request, and bind each session to its user.',
  },
  judge({ accepted, exchange }) {
    const message = 'In a session that was opened with a token, it lists its tools for the session id alone.';
    return accepted ? { severity: 'high', message, facts: exchangeFacts(exchange) } : null;
  },
});
