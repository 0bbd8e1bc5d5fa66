import { flowRule } from '../flow-rule';

export const childProcessRule = flowRule({
  id: 'source.child-process',
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-88'],
  owasp: ['MCP05:2025'],
  reaches: { program: 'the program to start', option: 'a word that a program may read as an option' },
  doc: {
    title: 'A tool argument chooses a program or its options',
    why: 'Without a shell, a value that begins with a dash is still an option, and many programs have one that writes a file or runs a command.',
    example: "`execFile('git', ['diff', target])` with `--output=…` as the target.",
    remedy: 'Fix the program, put `--` before the values, and refuse those that begin with a dash.',
  },
});
