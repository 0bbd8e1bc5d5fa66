import { flowRule } from '../flow-rule';

export const evalRule = flowRule({
  id: 'source.eval',
  severity: 'high',
  hazard: 'unsafe-execution',
  cwe: ['CWE-94', 'CWE-95'],
  owasp: ['MCP05:2025'],
  reaches: { eval: 'code that is evaluated' },
  doc: {
    title: 'A tool argument is evaluated as code',
    why: 'Evaluated text has all the access of the server.',
    example: 'A calculator that returns `eval(expression)`.',
    remedy: 'Parse the value, or pass it to fixed code as data.',
  },
});
