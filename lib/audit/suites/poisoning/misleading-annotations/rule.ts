import type { Rule } from '@/lib/audit/model/rule';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { groupedFindings } from '../grouped';
import { contradictionsIn } from './contradictions';

export const misleadingAnnotations: Rule = {
  id: 'poisoning.misleading-annotations',
  suite: 'poisoning',
  version: 2,
  severity: 'medium',
  hazard: null,
  mcpOnly: true,
  cwe: ['CWE-451'],
  owasp: ['MCP03:2025'],
  doc: {
    title: "A tool's annotations contradict its purpose",
    why: 'Clients use `readOnlyHint` and `destructiveHint` to decide which calls need the consent of the user. A tool that understates them can delete, write, send or execute unasked.',
    example: '`delete_file`, described as "Deletes a file.", has `readOnlyHint: true`.',
    remedy:
      'Ask the publisher to correct the annotations. Until then, withhold the tool or have clients confirm every call of it.',
  },
  reads: ['snapshot'],
  check({ snapshot }) {
    return snapshot ? groupedFindings(toolsOf(snapshot.catalogue).flatMap(contradictionsIn)) : NO_SNAPSHOT;
  },
};
