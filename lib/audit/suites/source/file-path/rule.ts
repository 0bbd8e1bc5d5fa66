import { flowRule } from '../flow-rule';

export const filePathRule = flowRule({
  id: 'source.file-path',
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-22'],
  owasp: ['MCP02:2025'],
  reaches: { path: 'a file path' },
  doc: {
    title: 'A tool argument reaches a file path',
    why: 'Joining a name to a folder does not keep it there. A prefix check without a closing separator also admits sibling folders.',
    example: '`readFile(join(notes, title))` with `../` in the title.',
    remedy: 'Resolve the path with its links, then check that it lies under the folder.',
  },
});
