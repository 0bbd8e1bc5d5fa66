import type { Suite } from '@/lib/audit/model/rule';
import type { Confidence, Severity } from '@/lib/audit/model/severity';
import { ruleById } from '@/lib/audit/suites/registry';
import type { Stage } from '@/lib/inventory/stages';
import { isoOrNull, now } from '@/lib/platform/clock';
import type { Prisma } from '@/lib/platform/db';
import type { RowId } from '@/lib/policy/rows';
import { scannerOf } from './imported';
import { isOpen, type FindingStatus, type Resolution } from './lifecycle';
import { ruleOf } from './rule-views';
import type { ExceptionEnd, ExceptionView, FindingSummary, RuleView } from './schemas';

export function ruleTitle(id: string): string {
  const scanner = scannerOf(id);
  return scanner ? `Reported by ${scanner}` : (ruleById(id)?.doc.title ?? id);
}

export const FINDING_SUMMARY = {
  omit: { evidence: true },
  include: {
    server: { select: { id: true, name: true, stage: true, ownerId: true, liveId: true, candidateId: true } },
  },
} as const;

export function findingSummary(
  finding: Prisma.FindingGetPayload<typeof FINDING_SUMMARY>,
  rules: RuleView[],
): FindingSummary {
  const { id, rule, tool, message, fingerprint, evidenceDigest, revisionId, dueAt, server } = finding;
  return {
    ...{ id, rule, tool, message, fingerprint, evidenceDigest },
    server: { id: server.id, name: server.name, stage: server.stage as Stage, ownerId: server.ownerId },
    revision: revisionId === server.liveId ? 'live' : revisionId === server.candidateId ? 'candidate' : 'earlier',
    title: ruleOf(finding, rules)?.title ?? ruleTitle(rule),
    suite: finding.suite as Suite,
    severity: finding.severity as Severity,
    confidence: finding.confidence as Confidence,
    status: finding.status as FindingStatus,
    firstSeenAt: finding.firstSeenAt.toISOString(),
    openedAt: finding.openedAt.toISOString(),
    dueAt: isoOrNull(dueAt),
    overdue: isOpen(finding.status) && dueAt !== null && dueAt < now(),
    resolvedAt: isoOrNull(finding.resolvedAt),
    resolution: finding.resolution as Resolution | null,
  };
}

const ref = { select: { id: true, name: true } } as const;
export const EXCEPTION_INCLUDE = { server: ref, owner: ref, finding: { select: { id: true, message: true } } } as const;

export function exceptionView(row: Prisma.ExceptionGetPayload<{ include: typeof EXCEPTION_INCLUDE }>): ExceptionView {
  const { id, server, owner, finding, reason, grantedByName } = row;
  return {
    ...{ id, server, owner, reason, grantedByName },
    finding: finding && { id: finding.id, name: finding.message },
    row: row.row as RowId | null,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
    endedAt: isoOrNull(row.endedAt),
    endCause: row.endCause as ExceptionEnd | null,
  };
}
