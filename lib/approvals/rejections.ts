import { can, type Actor } from '@/lib/access/permissions';
import type { LoadedRevision, LoadedServer } from '@/lib/inventory/load-server';
import type { DeployedStage } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db, type Rejection } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { pageArgs, toPage, type Page, type PageQuery } from '@/lib/platform/paging';
import type { Work } from '@/lib/trail/work';
import { assess } from './assess';
import { keepRejectionState } from './decision-state';
import { findOpenRequest } from './requests';
import type { RejectionView } from './schemas';
import { suggestedStage } from './standing';

/** Call it before the rejection takes effect, which closes the request and clears what the table rested on. */
export async function keepRejection(
  { tx, author }: Work,
  server: LoadedServer,
  revision: LoadedRevision,
  reason: string,
): Promise<void> {
  const request = await findOpenRequest(tx, server.id);
  const asked = request?.revisionId === revision.id ? (request.stage as DeployedStage) : null;
  const assessment = await assess(tx, server, revision, asked ?? suggestedStage(server, revision));
  const rejection = await tx.rejection.create({
    data: {
      id: request?.id,
      serverId: server.id,
      scope: revision.id === server.candidateId ? 'candidate' : 'server',
      revisionId: revision.id,
      snapshotId: revision.snapshotId,
      decidedByName: author.name,
      reason,
      createdAt: now(),
    },
  });
  await keepRejectionState(tx, rejection, assessment);
}

/** A request shows everyone who closed it and why. Without one, that is the trail's to tell. */
export function rejectionView(actor: Actor, rejection: Rejection, closedRequest: boolean): RejectionView {
  const isTold = closedRequest || can(actor, 'trail:read');
  return {
    id: rejection.id,
    scope: rejection.scope as RejectionView['scope'],
    decidedByName: isTold ? rejection.decidedByName : null,
    reason: isTold ? rejection.reason : null,
    createdAt: rejection.createdAt.toISOString(),
  };
}

export async function listRejections(actor: Actor, serverId: string, query: PageQuery): Promise<Page<RejectionView>> {
  found(await db().server.findUnique({ where: { id: serverId }, select: { id: true } }), 'server');
  const where = { serverId };
  const [rejections, total, requests] = await Promise.all([
    db().rejection.findMany({ where, orderBy: [{ createdAt: 'desc' }, { id: 'desc' }], ...pageArgs(query) }),
    db().rejection.count({ where }),
    db().stageRequest.findMany({ where: { serverId, status: 'rejected' }, select: { id: true } }),
  ]);
  const closed = new Set(requests.map(({ id }) => id));
  return toPage(rejections, total, query, (rejection) => rejectionView(actor, rejection, closed.has(rejection.id)));
}
