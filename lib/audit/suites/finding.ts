import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Confidence, Severity } from '@/lib/audit/model/severity';

/** A finding about the server as a whole, with facts as its evidence. */
export function finding(
  subject: string,
  severity: Severity,
  message: string,
  facts: Record<string, string>,
  confidence: Confidence = 'certain',
): FindingDraft {
  return { subject, severity, confidence, tool: null, message, evidence: { facts } };
}
