import type { Rule } from '@/lib/audit/model/rule';
import { driftRule } from '../drift-rule';
import { ACCESS_DIFFS } from './diff-access';

export const accessDrift: Rule = driftRule({
  id: 'drift.access',
  version: 1,
  hazard: 'unexpected-access',
  cwe: ['CWE-269'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'Scopes, destinations, variables or controls changed since approval',
    why: 'An approval weighs what a server can reach. Each added scope, destination or credential raises the worst outcome beyond what was reviewed.',
    example: 'A server approved with `issues:read` now also has `issues:write`.',
    remedy: 'Take the added access away, or have the owner justify it and re-approve the server.',
  },
  subject: 'access',
  diffs: ACCESS_DIFFS,
});
