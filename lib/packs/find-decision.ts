import type { Actor } from '@/lib/access/permissions';
import { subjectOfApproval, type Subject } from '@/lib/approvals/decision-state';
import { rejectionView } from '@/lib/approvals/rejections';
import { approvalSummary, REQUEST_INCLUDE, type LoadedRequest } from '@/lib/approvals/views';
import { APPROVAL_INCLUDE, type LoadedApproval } from '@/lib/inventory/load-server';
import { after, MINUTE } from '@/lib/platform/clock';
import { db, type Rejection, type TrailEvent } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import type { EventType } from '@/lib/trail/events';
import type { PackDecision } from './contents';

export interface FoundDecision {
  decision: PackDecision;
  subject: Subject;
  snapshotId: string | null;
  /** The event that recorded it. */
  event: TrailEvent | null;
}

/** Events are written last in a transaction, so it is the first of its type since then. Its payload may be erased. */
function eventOf({ serverId, createdAt }: Rejection | LoadedApproval, type: EventType): Promise<TrailEvent | null> {
  return db().trailEvent.findFirst({ where: { serverId, type, at: { gte: createdAt } }, orderBy: { seq: 'asc' } });
}

function requestOf(request: LoadedRequest | null): PackDecision['request'] {
  if (!request) return null;
  const { id, requestedBy, createdAt, note } = request;
  return { id, by: requestedBy?.name ?? 'Gatehouse', at: createdAt.toISOString(), note };
}

/** An approval does not name its request, which was closed a moment before it. */
function grantedRequest({ serverId, kind, createdAt }: LoadedApproval): Promise<LoadedRequest | null> {
  return db().stageRequest.findFirst({
    where: { serverId, kind, status: 'approved', decidedAt: { lte: createdAt, gt: after(createdAt, -2 * MINUTE) } },
    include: REQUEST_INCLUDE,
    orderBy: { decidedAt: 'desc' },
  });
}

async function ofApproval(approval: LoadedApproval): Promise<FoundDecision> {
  const summary = approvalSummary(approval, null);
  const { id, kind, stage, note, snapshotDigest, allowedTools, audience, admits, provisional, teamOfOne } = summary;
  return {
    decision: {
      ...{ id, outcome: 'approved', kind, stage, decidedAt: summary.createdAt, decidedBy: summary.approvers },
      ...{ note, request: requestOf(await grantedRequest(approval)), snapshotDigest },
      terms: { allowedTools, audience, admits, expiresAt: summary.expiresAt, provisional, teamOfOne },
    },
    subject: subjectOfApproval(approval),
    snapshotId: approval.snapshotId,
    event: await eventOf(approval, kind === 'rollback' ? 'server.rolled-back' : 'approval.granted'),
  };
}

async function ofRejection(actor: Actor, rejection: Rejection): Promise<FoundDecision> {
  const { snapshotId } = rejection;
  const [request, event, snapshot] = await Promise.all([
    db().stageRequest.findUnique({ where: { id: rejection.id }, include: REQUEST_INCLUDE }),
    eventOf(rejection, rejection.scope === 'server' ? 'server.rejected' : 'request.closed'),
    snapshotId ? db().snapshot.findUnique({ where: { id: snapshotId }, select: { id: true, digest: true } }) : null,
  ]);
  const reason = rejection.reason ?? (event?.payload ? JSON.parse(event.payload).reason : null);
  const view = rejectionView(actor, { ...rejection, reason }, request !== null);
  return {
    decision: {
      ...{ id: view.id, outcome: 'rejected', kind: view.scope, stage: request?.stage ?? null },
      decidedAt: view.createdAt,
      decidedBy: view.decidedByName === null ? [] : [{ id: event?.actorId ?? null, name: view.decidedByName }],
      ...{ note: view.reason, request: requestOf(request), snapshotDigest: snapshot?.digest ?? null, terms: null },
    },
    subject: { ...rejection, digests: snapshot ? [snapshot.digest] : [], table: null },
    snapshotId: snapshot?.id ?? null,
    event,
  };
}

export async function findDecision(actor: Actor, id: string): Promise<FoundDecision> {
  const approval = await db().approval.findUnique({ where: { id }, include: APPROVAL_INCLUDE });
  if (approval) return ofApproval(approval);
  return ofRejection(actor, found(await db().rejection.findUnique({ where: { id } }), 'approval or rejection'));
}
