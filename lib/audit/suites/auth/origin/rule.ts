import { boundaryRule, exchangeFacts } from '../boundary-rule';

export const originRule = boundaryRule('foreignOrigin', {
  id: 'auth.origin',
  severity: 'medium',
  cwe: ['CWE-346'],
  doc: {
    title: 'It answers requests from any web origin',
    why: 'A page that a user opens can then reach a server on their machine or network. MCP requires the check. It is low on a public address that takes no cookie, where a page gains nothing that its author lacks.',
    example: 'A request with `Origin: https://other.example.test` is answered.',
    remedy: 'Answer HTTP 403 when an Origin header is present and is not on a list.',
  },
  judge({ accepted, exchange, usesCookie }, { network }) {
    if (!accepted) return null;
    const severity = network === 'public' && !usesCookie ? 'low' : 'medium';
    return { severity, message: 'It answers a request from a foreign web origin.', facts: exchangeFacts(exchange) };
  },
});
