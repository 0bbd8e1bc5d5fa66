import { dropStrayConnections } from '@/lib/connections/follow-address';
import { closeFindings } from '@/lib/findings/close-findings';
import type { LoadedServer } from '@/lib/inventory/load-server';
import type { Work } from '@/lib/trail/work';
import { closeRequests } from './requests';

/** Its snapshots, runs and evidence stay. */
export async function dropCandidate(work: Work, { id: serverId, candidate }: LoadedServer): Promise<void> {
  if (!candidate) return;
  const revisionId = candidate.id;
  await work.tx.server.update({ where: { id: serverId }, data: { candidateId: null } });
  await work.tx.credential.deleteMany({ where: { revisionId } });
  await dropStrayConnections(work, serverId);
  await closeRequests(work, { revisionId }, 'withdrawn', 'The candidate was discarded.');
  await closeFindings(work, { revisionId }, 'retired');
  work.record('revision.discarded', serverId, { revision: candidate.number });
}
