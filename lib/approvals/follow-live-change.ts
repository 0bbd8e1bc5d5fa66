import { loadServer } from '@/lib/inventory/load-server';
import { differs } from '@/lib/inventory/snapshots';
import { isDeployed } from '@/lib/inventory/stages';
import type { Work } from '@/lib/trail/work';
import { closeRequests, findOpenRequest, openRequest } from './requests';

/** A live revision that leaves its approval goes before the reviewers unasked, and leaves them if it changes back. */
export async function followLiveChange(work: Work, serverId: string): Promise<void> {
  const server = await loadServer(work.tx, serverId);
  if (!differs(server.live.snapshot, server.approval?.snapshot)) {
    return closeRequests(work, { serverId, requestedById: null }, 'withdrawn', 'It matches its approval again.');
  }
  if (!isDeployed(server.stage) || (await findOpenRequest(work.tx, serverId))) return;
  const note = 'The server has changed since it was approved.';
  await openRequest(work, server, { revisionId: server.live.id, stage: server.stage, note });
}
