import { SEVERITIES, type Severity } from '@/lib/audit/model/severity';

/** Sorts worst first. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}
