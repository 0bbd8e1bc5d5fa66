import { admitsOf } from '@/lib/gateway/callers/audience';
import type { LoadedApproval, LoadedServer } from '@/lib/inventory/load-server';
import { isDeployed, type DeployedStage } from '@/lib/inventory/stages';
import { isoOrNull, now } from '@/lib/platform/clock';
import type { Prisma } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';
import type { ApprovalKind, ApprovalSummary, ApprovalView, RequestKind, RequestStatus, RequestView } from './schemas';
import type { TableRow, Verdict } from './table/schemas';

const ref = { select: { id: true, name: true } } as const;
export const REQUEST_INCLUDE = { server: { select: { ...ref.select, candidateId: true } }, requestedBy: ref } as const;
export type LoadedRequest = Prisma.StageRequestGetPayload<{ include: typeof REQUEST_INCLUDE }>;

export function requestView(request: LoadedRequest): RequestView {
  const { id, server, revisionId, requestedBy, note, decidedByName, decisionNote } = request;
  return {
    ...{ id, revisionId, requestedBy, note, decidedByName, decisionNote },
    server: { id: server.id, name: server.name },
    ofCandidate: revisionId === server.candidateId,
    kind: request.kind as RequestKind,
    stage: request.stage as DeployedStage,
    status: request.status as RequestStatus,
    createdAt: request.createdAt.toISOString(),
    decidedAt: isoOrNull(request.decidedAt),
  };
}

export function approvalSummary(approval: LoadedApproval, currentId: string | null): ApprovalSummary {
  const { id, revision, snapshotId, policyVersion, allowedTools, audience, note, provisional, teamOfOne } = approval;
  return {
    ...{ id, revision, snapshotId, policyVersion, allowedTools, audience, note, provisional, teamOfOne },
    admits: admitsOf(approval),
    kind: approval.kind as ApprovalKind,
    stage: approval.stage as DeployedStage,
    snapshotDigest: approval.snapshot.digest,
    verdict: approval.verdict as Verdict,
    approvers: approval.approvers as Ref[],
    current: id === currentId,
    expired: approval.expiresAt <= now(),
    createdAt: approval.createdAt.toISOString(),
    expiresAt: approval.expiresAt.toISOString(),
  };
}

export function approvalView(approval: LoadedApproval, currentId: string | null): ApprovalView {
  return { ...approvalSummary(approval, currentId), rows: approval.rows as TableRow[] };
}

export function isServed({ stage, approval }: LoadedServer): boolean {
  return isDeployed(stage) && approval !== null && approval.expiresAt > now();
}
