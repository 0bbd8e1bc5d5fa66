import { atLeast } from '@/lib/audit/model/severity';
import type { ReportedFinding } from '@/lib/audit/report/report';
import { ruleById } from '@/lib/audit/suites/registry';
import { DAY, after } from '@/lib/platform/clock';
import { digestOf } from '@/lib/platform/hash';
import type { WrittenException } from './baseline-file';
import { conditionsOf } from './conditions';
import type { PortalException } from './schemas';

export type GateException = Omit<PortalException, 'severity' | 'evidenceDigest'> & { evidenceDigest?: string };

export interface Gate {
  exceptions: readonly GateException[];
  now: Date;
}

export function fromWritten({ rule, subject, owner, reason, expires }: WrittenException): GateException {
  return {
    kind: 'exception',
    rule,
    subject,
    owner,
    reason,
    expiresAt: after(new Date(expires), DAY - 1).toISOString(),
  };
}

export function hasLapsed({ expiresAt }: GateException, now: Date): boolean {
  return expiresAt !== null && new Date(expiresAt) < now;
}

/** All of a rule's changes share one subject, so an exception by subject alone would waive every later change too. */
export function isComparison(rule: string): boolean {
  const { suite, reads = [] } = ruleById(rule) ?? {};
  return suite === 'drift' || reads.includes('baseline') || reads.includes('approvedTraits');
}

function covers(exception: GateException, { rule, subject, severity, evidence }: ReportedFinding): boolean {
  if (exception.rule !== rule || exception.subject !== subject) return false;
  if (exception.kind === 'exception' && severity === 'critical') return false;
  const { evidenceDigest } = exception;
  return evidenceDigest === undefined ? !isComparison(rule) : evidenceDigest === digestOf({ severity, evidence });
}

/** A finding that meets a condition is at least high, so that the exit status keeps its one meaning. */
export function holdToGate(finding: ReportedFinding, { exceptions, now }: Gate): ReportedFinding {
  const gate = conditionsOf(finding.rule, finding);
  const severity = gate.length > 0 && !atLeast(finding.severity, 'high') ? 'high' : finding.severity;
  const found = exceptions.find((exception) => !hasLapsed(exception, now) && covers(exception, finding));
  const exception = found && { kind: found.kind, owner: found.owner, reason: found.reason, expiresAt: found.expiresAt };
  return { ...finding, severity, gate, exception: exception ?? null };
}
