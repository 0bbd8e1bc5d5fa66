import { leftApproval } from '@/lib/behaviour/approved-footprint';
import { loadServer } from '@/lib/inventory/load-server';
import { isDeployed } from '@/lib/inventory/stages';
import { GATEHOUSE, type Work } from '@/lib/trail/work';
import { closeRequests, findOpenRequest, openRequest } from './requests';

/**
 * A live revision that leaves its approval goes before the reviewers unasked, and leaves them if it changes back.
 * A server has one open request, so whatever ends another request without deciding on the change calls this too.
 */
export async function followLiveChange(cause: Work, serverId: string): Promise<void> {
  const work = cause.by(GATEHOUSE);
  const server = await loadServer(work.tx, serverId);
  if (!leftApproval(server.live, server.approval)) {
    return closeRequests(work, { serverId, requestedById: null }, 'withdrawn', 'It matches its approval again.');
  }
  if (!isDeployed(server.stage)) return;
  await closeRequests(
    work,
    { serverId, kind: 'promotion' },
    'withdrawn',
    'It has changed, so re-approval comes first.',
  );
  if (await findOpenRequest(work.tx, serverId)) return;
  const note = 'The server has changed since it was approved.';
  await openRequest(work, server, { revisionId: server.live.id, stage: server.stage, note });
}
