import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { dropStrayConnections } from '@/lib/connections/follow-address';
import { fileTools } from '@/lib/exfiltration/file-tools';
import { closeFindings } from '@/lib/findings/close-findings';
import { endExceptions } from '@/lib/findings/end-exceptions';
import { lockServer, type LoadedServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { doWork, type Work } from '@/lib/trail/work';
import { dropCandidate } from './drop-candidate';
import { keepRejection } from './rejections';
import { closeRequests } from './requests';

/** Takes a server off the ladder, with no approval. Its snapshots, approvals and evidence stay. */
export async function leaveLadder(
  work: Work,
  server: LoadedServer,
  stage: 'intake' | 'rejected' | 'retired',
  reason: string,
): Promise<void> {
  await closeRequests(work, { serverId: server.id }, stage === 'rejected' ? 'rejected' : 'withdrawn', reason);
  await dropCandidate(work, server);
  // It starts again from a fresh review. The trail and its approvals keep who signed what.
  await work.tx.signOff.deleteMany({ where: { serverId: server.id } });
  await work.tx.server.update({
    where: { id: server.id },
    data: { stage, stageSince: now(), suspendedFrom: null, approvalId: null },
  });
  await fileTools(work.tx, server.id);
}

/** A rejected server's findings stay open, as the grounds for it. A retired server's are closed. */
export async function endServer(
  work: Work,
  server: LoadedServer,
  stage: 'rejected' | 'retired',
  reason: string,
): Promise<void> {
  if (server.stage === stage) throw new AppError('conflict', `${server.name} is ${stage} already.`);
  if (stage === 'rejected') await keepRejection(work, server, server.live, reason);
  await leaveLadder(work, server, stage, reason);
  if (stage === 'retired') {
    await closeFindings(work, { serverId: server.id }, 'retired');
    await dropStrayConnections(work, server.id);
    await endExceptions(work, { serverId: server.id }, 'revoked');
    await work.tx.result.deleteMany({ where: { revisionId: server.live.id } });
    await work.tx.revision.update({ where: { id: server.live.id }, data: { lastCompleteAt: null } });
  }
  work.record(`server.${stage}`, server.id, { from: server.stage, reason });
}

function ending(stage: 'rejected' | 'retired'): (actor: Actor, id: string, reason: string) => Promise<void> {
  return async (actor, id, reason) => {
    authorize(actor, 'stages:decide');
    await doWork(actor, async (work) => endServer(work, await lockServer(work.tx, id), stage, reason));
  };
}

export const rejectServer = ending('rejected');
export const retireServer = ending('retired');
