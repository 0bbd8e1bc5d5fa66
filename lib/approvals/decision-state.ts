import type { Change } from '@/lib/audit/model/change';
import type { FindingEvidence } from '@/lib/audit/model/rule';
import { ruleById } from '@/lib/audit/suites/registry';
import type { EvidenceView } from '@/lib/evidence/schemas';
import { evidenceView } from '@/lib/evidence/store-evidence';
import type { ExceptionView, FindingSummary } from '@/lib/findings/schemas';
import { EXCEPTION_INCLUDE, exceptionView, ruleTitle } from '@/lib/findings/views';
import type { LoadedApproval } from '@/lib/inventory/load-server';
import type { DeployedStage } from '@/lib/inventory/stages';
import type { Finding, Rejection, Tx } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';
import { pack, unpack } from '@/lib/platform/packed';
import type { Check } from '@/lib/runs/schemas';
import type { Assessment } from './assess';
import type { TableRow, Verdict } from './table/schemas';

export interface DecidedTable {
  stage: DeployedStage;
  verdict: Verdict;
  policyVersion: number;
  rows: TableRow[];
  reasons: string[];
}

export interface DecidedFinding extends Pick<
  FindingSummary,
  'id' | 'rule' | 'title' | 'severity' | 'confidence' | 'status' | 'tool' | 'message' | 'fingerprint' | 'firstSeenAt'
> {
  owasp: string[];
  evidence: FindingEvidence;
}

/** A stored format: it changes only by adding optional fields. */
export interface DecisionState {
  server: Ref & { owner: Ref | null; publisher: string; riskTier: string | null; worksheet: unknown };
  revision: { id: string; number: number; kind: string; target: string };
  table: DecidedTable | null;
  /** Against the approval before. */
  changes: Change[];
  /** Null when no audit had finished. */
  audit: { finishedAt: string; snapshotDigest: string | null; problem: string | null } | null;
  checks: Check[];
  findings: DecidedFinding[];
  exceptions: ExceptionView[];
  evidence: EvidenceView[];
}

/** What a decision was about. */
export interface Subject {
  serverId: string;
  revisionId: string;
  createdAt: Date;
  /** The digests of its snapshot and of those that differ harmlessly. */
  digests: string[];
  table: DecidedTable | null;
}

export function subjectOfApproval(approval: LoadedApproval, reasons: string[] = []): Subject {
  const { stage, verdict, policyVersion, rows } = approval;
  const table = { stage, verdict, policyVersion, rows, reasons } as DecidedTable;
  return { ...approval, digests: [approval.snapshot.digest, ...approval.lineage], table };
}

export function citedIn(table: DecidedTable | null): Set<string> {
  return new Set(table?.rows.flatMap(({ links }) => links.map(({ id }) => id)));
}

export function decidedFinding(finding: Finding): DecidedFinding {
  const { id, rule, severity, confidence, status, tool, message, fingerprint } = finding;
  return {
    ...{ id, rule, severity, confidence, status, tool, message, fingerprint },
    title: ruleTitle(rule),
    owasp: ruleById(rule)?.owasp ?? [],
    firstSeenAt: finding.firstSeenAt.toISOString(),
    evidence: JSON.parse(finding.evidence),
  } as DecidedFinding;
}

async function exceptionsAt(tx: Tx, subject: Subject): Promise<ExceptionView[]> {
  const { serverId, revisionId, createdAt: at, digests } = subject;
  const about = [{ id: { in: [...citedIn(subject.table)] } }, { covers: { in: digests } }, { finding: { revisionId } }];
  const rows = await tx.exception.findMany({
    where: {
      ...{ serverId, createdAt: { lte: at }, expiresAt: { gt: at } },
      AND: [{ OR: about }, { OR: [{ endedAt: null }, { endedAt: { gte: at } }] }],
    },
    include: EXCEPTION_INCLUDE,
    orderBy: { id: 'asc' },
  });
  return rows.map((row) => exceptionView({ ...row, endedAt: null, endCause: null }));
}

/** What the table cites, whatever else was handed in for the snapshot, and the last output of each kind of test. */
async function evidenceAt(tx: Tx, { serverId, createdAt: at, digests, table }: Subject): Promise<EvidenceView[]> {
  const ofSnapshot = [{ snapshotDigest: { in: digests } }, { snapshotDigest: null }];
  const where = { serverId, createdAt: { lte: at } };
  const shape = { omit: { ciphertext: true }, orderBy: { createdAt: 'desc' } } as const;
  const handedIn = await tx.evidence.findMany({
    where: { ...where, kind: { not: 'run' }, OR: [...ofSnapshot, { id: { in: [...citedIn(table)] } }] },
    ...shape,
  });
  const output = await tx.evidence.findMany({
    where: { ...where, kind: 'run', snapshotDigest: digests.length > 0 ? { in: digests } : null },
    distinct: 'title',
    ...shape,
  });
  const unreviewed = { status: 'pending', reviewedByName: null, reviewNote: '', reviewedAt: null };
  return [...handedIn, ...output].map((head) =>
    evidenceView(head.reviewedAt && head.reviewedAt > at ? { ...head, ...unreviewed } : head),
  );
}

/** All but the results, which have to be kept at the time or pieced together. */
export async function surroundingsOf(
  tx: Tx,
  subject: Subject,
): Promise<Omit<DecisionState, 'changes' | 'audit' | 'checks' | 'findings'>> {
  const { server, ...revision } = await tx.revision.findUniqueOrThrow({
    where: { id: subject.revisionId },
    select: {
      ...{ id: true, number: true, kind: true, target: true },
      server: {
        select: {
          ...{ id: true, name: true, publisher: true, riskTier: true, worksheet: true },
          owner: { select: { id: true, name: true } },
        },
      },
    },
  });
  const { table } = subject;
  return {
    server,
    revision,
    table,
    exceptions: await exceptionsAt(tx, subject),
    evidence: await evidenceAt(tx, subject),
  };
}

async function keep(tx: Tx, id: string, subject: Subject, changes: Change[]): Promise<void> {
  const { revisionId } = subject;
  const { lastRunAt, lastRunProblem, snapshot, results, findings } = await tx.revision.findUniqueOrThrow({
    where: { id: revisionId },
    select: {
      ...{ lastRunAt: true, lastRunProblem: true },
      snapshot: { select: { digest: true } },
      results: { select: { rule: true, suite: true, outcome: true, reason: true }, orderBy: { rule: 'asc' } },
      findings: { where: { status: { not: 'resolved' } }, orderBy: [{ rank: 'asc' }, { id: 'asc' }] },
    },
  });
  const state: DecisionState = {
    ...(await surroundingsOf(tx, subject)),
    changes,
    audit: lastRunAt && {
      finishedAt: lastRunAt.toISOString(),
      snapshotDigest: snapshot?.digest ?? null,
      problem: lastRunProblem,
    },
    checks: results as Check[],
    findings: findings.map(decidedFinding),
  };
  await tx.decisionState.create({ data: { id, body: pack(state) } });
}

/** A roll-back has no assessment: it takes the table of the approval that it restores. */
export function keepApprovalState(tx: Tx, approval: LoadedApproval, assessment?: Assessment): Promise<void> {
  return keep(tx, approval.id, subjectOfApproval(approval, assessment?.reasons), assessment?.changes ?? []);
}

export function keepRejectionState(tx: Tx, rejection: Rejection, assessment: Assessment): Promise<void> {
  const { facts, verdict, policyVersion, rows, reasons, changes } = assessment;
  const table = { stage: facts.stage, verdict, policyVersion, rows, reasons };
  return keep(tx, rejection.id, { ...rejection, digests: facts.equivalents, table }, changes);
}

/** Null for a decision that was made before Gatehouse kept this. */
export async function keptState(tx: Tx, id: string): Promise<DecisionState | null> {
  const row = await tx.decisionState.findUnique({ where: { id } });
  return row && unpack(row.body);
}
