import { flowRule } from '../flow-rule';

export const outboundUrlRule = flowRule({
  id: 'source.outbound-url',
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-918'],
  owasp: ['MCP02:2025'],
  reaches: { url: 'the host of a request' },
  doc: {
    title: 'A tool argument chooses the host of a request',
    why: 'The server can be sent to internal addresses, perhaps with its credentials. An argument in the path or query of a fixed host is not reported.',
    example: '``fetch(`https://${region}.example.test/status`)``',
    remedy: 'Allow only listed hosts, and check again after each redirect.',
  },
});
