import { z } from 'zod';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { atLeast, severitySchema, type Severity } from '@/lib/audit/model/severity';

/** The fact in a finding's evidence that keeps the rule's own grade, where policy gave it another. */
export const ORIGINAL_SEVERITY_FACT = 'Severity before policy';

/** Bounds and not one value, because most rules grade their findings, and one value would erase the grades. */
export const severityBoundsSchema = z
  .strictObject({
    min: severitySchema.optional().describe('Milder findings are raised to this.'),
    max: severitySchema.optional().describe('Worse findings are lowered to this.'),
  })
  .refine(({ min, max }) => min ?? max, 'Give a min, a max or both, or leave the rule out.')
  .refine(({ min, max }) => !min || !max || atLeast(max, min), 'The min cannot be worse than the max.');
export type SeverityBounds = z.infer<typeof severityBoundsSchema>;

export function boundedSeverity(severity: Severity, { min, max }: SeverityBounds): Severity {
  if (min && !atLeast(severity, min)) return min;
  return max && !atLeast(max, severity) ? max : severity;
}

export function withinBounds(finding: FindingDraft, bounds: SeverityBounds): FindingDraft {
  // A critical finding cannot be accepted and may reject its server, which is too much to rest on a guess.
  const guessed = finding.confidence === 'medium' || finding.confidence === 'low';
  const min = guessed && bounds.min === 'critical' ? 'high' : bounds.min;
  const severity = boundedSeverity(finding.severity, { ...bounds, min });
  if (severity === finding.severity) return finding;
  const facts = { ...finding.evidence.facts, [ORIGINAL_SEVERITY_FACT]: finding.severity };
  return { ...finding, severity, evidence: { ...finding.evidence, facts } };
}
