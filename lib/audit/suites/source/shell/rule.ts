import { flowRule } from '../flow-rule';

export const shellRule = flowRule({
  id: 'source.shell',
  severity: 'high',
  hazard: 'unsafe-execution',
  cwe: ['CWE-78'],
  owasp: ['MCP05:2025'],
  reaches: { shell: 'a shell command' },
  doc: {
    title: 'A tool argument reaches a shell',
    why: 'Whoever steers the model chooses the argument, and a shell runs what it finds there. Double quotes do not stop `$(…)`.',
    example: '``exec(`git log ${branch}`)``',
    remedy: 'Start the program without a shell and pass its arguments as a list.',
  },
});
