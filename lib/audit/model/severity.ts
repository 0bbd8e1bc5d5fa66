import { z } from 'zod';

/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export const confidenceSchema = z.enum(['certain', 'high', 'medium', 'low']);
export type Confidence = z.infer<typeof confidenceSchema>;

export function atLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);
}

/** Sorts worst first. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function worstOf(severities: readonly Severity[]): Severity | null {
  return SEVERITIES.find((severity) => severities.includes(severity)) ?? null;
}

/** A rule fails on a finding of these severities; lower ones are kept beside a pass. */
export const FAILING_SEVERITIES = SEVERITIES.filter((severity) => atLeast(severity, 'medium'));
