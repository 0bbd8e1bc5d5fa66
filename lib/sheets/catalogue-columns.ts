// These lists arrive whole and are searched in the browser, which exports them with the same columns as the API.

import type { RuleView } from '@/lib/findings/schemas';
import type { SnapshotView } from '@/lib/inventory/schemas';
import type { Columns } from './csv';

export const RULE_COLUMNS: Columns<RuleView> = {
  Rule: (rule) => rule.id,
  Title: (rule) => rule.title,
  Suite: (rule) => rule.suite,
  Severity: (rule) => rule.severity,
  'Default severity': (rule) => rule.defaultSeverity,
  CWE: (rule) => rule.cwe,
  OWASP: (rule) => rule.owasp,
  'Why it matters': (rule) => rule.why,
  Remedy: (rule) => rule.remedy,
  Pattern: (rule) => rule.pattern?.expression,
  Removed: (rule) => rule.removed,
};

export const TOOL_COLUMNS: Columns<SnapshotView['tools'][number]> = {
  Tool: (tool) => tool.name,
  Title: (tool) => tool.title,
  Description: (tool) => tool.description,
  'Declared read-only': (tool) => tool.readOnly,
  'Declared destructive': (tool) => tool.destructive,
};
