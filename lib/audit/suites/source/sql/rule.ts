import { flowRule } from '../flow-rule';

export const sqlRule = flowRule({
  id: 'source.sql',
  severity: 'high',
  hazard: null,
  cwe: ['CWE-89'],
  owasp: ['MCP05:2025'],
  reaches: { sql: 'an SQL statement' },
  doc: {
    title: 'A tool argument is built into SQL',
    why: 'The caller can rewrite the statement and reach whatever the database account can.',
    example: '`cursor.execute(f"SELECT * FROM notes WHERE title = \'{title}\'")`',
    remedy: 'Pass values as parameters, and take table and column names from a fixed list.',
  },
});
