import { lockServer, revisionsOf, type LoadedRevision, type LoadedServer } from '@/lib/inventory/load-server';
import type { DeployedStage } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Prisma, Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import type { Work } from '@/lib/trail/work';
import type { RequestStatus } from './schemas';
import { kindOfRequest } from './standing';
import { REQUEST_INCLUDE, type LoadedRequest } from './views';

/** A server has at most one. */
export function findOpenRequest(tx: Tx, serverId: string): Promise<LoadedRequest | null> {
  return tx.stageRequest.findFirst({ where: { serverId, status: 'open' }, include: REQUEST_INCLUDE });
}

export async function openRequest(
  work: Work,
  server: LoadedServer,
  { revisionId, stage, note }: { revisionId: string; stage: DeployedStage; note: string },
): Promise<LoadedRequest> {
  const kind = kindOfRequest(server, stage);
  const request = await work.tx.stageRequest.create({
    data: { serverId: server.id, revisionId, kind, stage, note, requestedById: work.author.id, createdAt: now() },
    include: REQUEST_INCLUDE,
  });
  work.record('request.opened', server.id, { requestId: request.id, stage, kind, note });
  return request;
}

export async function closeRequests(
  work: Work,
  where: Prisma.StageRequestWhereInput,
  status: Exclude<RequestStatus, 'open'>,
  reason: string,
): Promise<void> {
  const closed = await work.tx.stageRequest.updateManyAndReturn({
    where: { ...where, status: 'open' },
    data: { status, decidedByName: work.author.name, decisionNote: reason, decidedAt: now() },
  });
  // An approval writes its own event.
  for (const { id, serverId, stage } of status === 'approved' ? [] : closed) {
    work.record('request.closed', serverId, { requestId: id, stage, status, reason });
  }
}

/** The request as it is once its server is locked. Of two people who decide at once, the second is told who was first. */
export async function lockOpenRequest(
  tx: Tx,
  id: string,
): Promise<{ server: LoadedServer; revision: LoadedRevision; request: LoadedRequest }> {
  const { serverId } = found(
    await tx.stageRequest.findUnique({ where: { id }, select: { serverId: true } }),
    'request',
  );
  const server = await lockServer(tx, serverId);
  const request = await tx.stageRequest.findUniqueOrThrow({ where: { id }, include: REQUEST_INCLUDE });
  const revision = revisionsOf(server).find((one) => one.id === request.revisionId);
  if (request.status !== 'open' || !revision) {
    const outcome = request.status === 'changes-requested' ? 'sent back' : request.status;
    throw new AppError('conflict', `This request has been ${outcome} by ${request.decidedByName} meanwhile.`);
  }
  return { server, revision, request };
}
