import { boundaryRule, exchangeFacts } from '../boundary-rule';

export const hostRule = boundaryRule('foreignHost', {
  id: 'auth.host',
  severity: 'low',
  cwe: ['CWE-346', 'CWE-350'],
  doc: {
    title: 'It answers to any host name',
    why: 'DNS rebinding points a page’s own name at a loopback or private address. Checking Host is a second defence: the one that MCP requires is the Origin check.',
    example: 'A server on 127.0.0.1 answers a request with `Host: other.example.test`.',
    remedy: 'Refuse a Host header that is not one of the server’s own names.',
  },
  judge({ accepted, exchange }, { network }) {
    const message = `It is on a ${network} address, and answers a request for a foreign host name.`;
    return accepted ? { severity: 'low', message, facts: exchangeFacts(exchange) } : null;
  },
});
