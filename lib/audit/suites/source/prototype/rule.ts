import { flowRule } from '../flow-rule';

export const prototypeRule = flowRule({
  id: 'source.prototype',
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-1321'],
  owasp: ['MCP05:2025'],
  reaches: { prototype: 'the name of a property to write' },
  doc: {
    title: 'A tool argument chooses which object is written to',
    why: 'A key such as `__proto__` leads to an object that all others inherit from. In Python, `setattr` with a chosen name is reported.',
    example: '`settings[section][key] = value`',
    remedy: 'Use a Map, or allow only known keys.',
  },
});
