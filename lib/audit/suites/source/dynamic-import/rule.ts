import { flowRule } from '../flow-rule';

export const dynamicImportRule = flowRule({
  id: 'source.dynamic-import',
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-829'],
  owasp: ['MCP05:2025'],
  reaches: { import: 'the name of a module to load' },
  doc: {
    title: 'A tool argument chooses a module to load',
    why: 'Loading a module runs it, so any file that a caller can name becomes code.',
    example: '`importlib.import_module(plugin)`',
    remedy: 'Look the name up in a fixed table.',
  },
});
