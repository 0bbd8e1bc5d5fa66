import { boundaryRule, exchangeFacts } from '../boundary-rule';

export const queryTokenRule = boundaryRule('queryToken', {
  id: 'auth.query-token',
  severity: 'medium',
  cwe: ['CWE-598'],
  owasp: ['MCP01:2025', 'MCP07:2025'],
  doc: {
    title: 'It accepts a token in the query',
    why: 'URLs end up in logs, proxies and histories. MCP forbids access tokens in the query.',
    example: '`POST /mcp?access_token=…` with no Authorization header is answered.',
    remedy: 'Read tokens only from the Authorization header.',
  },
  judge({ accepted, exchange }) {
    const message = 'It lists its tools for a token that is sent in the query.';
    return accepted ? { severity: 'medium', message, facts: exchangeFacts(exchange) } : null;
  },
});
