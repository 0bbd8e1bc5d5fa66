import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { doWork } from '@/lib/trail/work';
import { dropCandidate } from './drop-candidate';
import { endServer } from './end-server';
import { closeRequests, lockOpenRequest } from './requests';

export async function requestChanges(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'stages:decide');
  await doWork(actor, async (work) => {
    await lockOpenRequest(work.tx, id);
    await closeRequests(work, { id }, 'changes-requested', reason);
  });
}

export async function rejectRequest(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'stages:decide');
  await doWork(actor, async (work) => {
    const { server, revision } = await lockOpenRequest(work.tx, id);
    await closeRequests(work, { id }, 'rejected', reason);
    if (revision.id === server.candidateId) await dropCandidate(work, server);
    else await endServer(work, server, 'rejected', reason);
  });
}

export async function withdrawRequest(actor: Actor, id: string): Promise<void> {
  await doWork(actor, async (work) => {
    const { server, request } = await lockOpenRequest(work.tx, id);
    // An owner cannot take a change that Gatehouse noticed out of the reviewers' sight.
    authorize(actor, request.requestedById ? 'stages:request' : 'stages:decide', server);
    await closeRequests(work, { id }, 'withdrawn', '');
  });
}
