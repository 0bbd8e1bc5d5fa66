import { authorize } from '@/lib/access/authorize';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { doWork } from '@/lib/trail/work';
import { dropCandidate } from './drop-candidate';
import { endServer } from './end-server';
import { followLiveChange } from './follow-live-change';
import { keepRejection } from './rejections';
import { closeRequests, lockOpenRequest } from './requests';

export async function requestChanges(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'stages:decide');
  await doWork(actor, async (work) => {
    const { server, revision, request } = await lockOpenRequest(work.tx, id);
    if (!request.requestedById) await authorizeJudge(work.tx, actor, 'stages:decide', server);
    await closeRequests(work, { id }, 'changes-requested', reason);
    if (revision.id === server.candidateId) await followLiveChange(work, server.id);
  });
}

export async function rejectRequest(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'stages:decide');
  await doWork(actor, async (work) => {
    const { server, revision } = await lockOpenRequest(work.tx, id);
    if (revision.id !== server.candidateId) return endServer(work, server, 'rejected', reason);
    await keepRejection(work, server, revision, reason);
    await closeRequests(work, { id }, 'rejected', reason);
    await dropCandidate(work, server);
    await followLiveChange(work, server.id);
  });
}

export async function withdrawRequest(actor: Actor, id: string): Promise<void> {
  await doWork(actor, async (work) => {
    const { server, request } = await lockOpenRequest(work.tx, id);
    // An owner cannot take a change that Gatehouse noticed out of the reviewers' sight.
    if (request.requestedById) authorize(actor, 'stages:request', server);
    else await authorizeJudge(work.tx, actor, 'stages:decide', server);
    await closeRequests(work, { id }, 'withdrawn', '');
    if (request.requestedById) await followLiveChange(work, server.id);
  });
}
