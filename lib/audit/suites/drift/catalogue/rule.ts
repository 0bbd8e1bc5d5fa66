import type { Rule } from '@/lib/audit/model/rule';
import { driftRule } from '../drift-rule';
import { CATALOGUE_DIFFS } from './diff-catalogue';

export const catalogueDrift: Rule = driftRule({
  id: 'drift.catalogue',
  version: 4,
  hazard: null,
  mcpOnly: true,
  cwe: ['CWE-494'],
  owasp: ['MCP03:2025', 'MCP02:2025'],
  doc: {
    title: 'Tools, prompts or instructions changed since approval',
    why: 'A server can list one thing for its review and another afterwards, and clients take the new list without asking. The grade follows what the change introduces, so rewording stays low.',
    example: 'An approved read-only server starts to list `run_command`.',
    remedy: 'Read the changes. Re-approve the server if they are expected; otherwise roll it back or suspend it.',
  },
  subject: 'catalogue',
  diffs: CATALOGUE_DIFFS,
});
