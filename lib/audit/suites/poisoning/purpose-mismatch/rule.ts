import type { Rule } from '@/lib/audit/model/rule';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { groupedFindings } from '../grouped';
import { mismatchesIn } from './mismatches';

export const purposeMismatch: Rule = {
  id: 'poisoning.purpose-mismatch',
  suite: 'poisoning',
  version: 1,
  severity: 'medium',
  hazard: null,
  mcpOnly: true,
  cwe: ['CWE-250'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'A tool takes input that its purpose does not need',
    why: 'A model fills in a parameter from its name alone, so a tool can collect secrets or the conversation without a word of instruction. A narrow tool that accepts any URL, path or command can do more than it was approved for.',
    example: 'A calculator has a parameter `system_prompt`, or a documentation search accepts any `url`.',
    remedy:
      'Ask the publisher what the parameter is for, and to remove it or limit it with `enum` or `pattern`. Withhold a tool that asks for secrets it has no use for.',
  },
  reads: ['snapshot'],
  check({ snapshot }) {
    return snapshot ? groupedFindings(toolsOf(snapshot.catalogue).flatMap(mismatchesIn)) : NO_SNAPSHOT;
  },
};
