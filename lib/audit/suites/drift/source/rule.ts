import type { Rule } from '@/lib/audit/model/rule';
import { driftRule } from '../drift-rule';
import { SOURCE_DIFFS } from './diff-source';

export const sourceDrift: Rule = driftRule({
  id: 'drift.source',
  version: 1,
  hazard: null,
  cwe: ['CWE-494'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The endpoint, launch or artifact changed since approval',
    why: 'Identical tools can front other code. A new address, another package, or new bytes under an old version number is not the server that was reviewed.',
    example: 'Version 1.4.0 of a package has another integrity hash than it had at approval.',
    remedy:
      'Confirm the change with the publisher and re-approve the server, or go back to the approved endpoint or version.',
  },
  subject: 'source',
  diffs: SOURCE_DIFFS,
});
