import { IMPORTED_RULE_PREFIX } from '@/lib/audit/import/sarif/read-sarif';

/** The scanner that a finding was imported from, or null for one of Gatehouse's own. */
export function scannerOf(rule: string): string | null {
  return rule.startsWith(IMPORTED_RULE_PREFIX) ? rule.slice(IMPORTED_RULE_PREFIX.length) : null;
}
