import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { lockServer, requireActive } from '@/lib/inventory/load-server';
import { doWork } from '@/lib/trail/work';
import { getRun } from './list-runs';
import { queueRuns } from './queue-run';
import type { RunView } from './schemas';

export async function requestAudit(actor: Actor, serverId: string): Promise<RunView[]> {
  const runIds = await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    authorize(actor, 'audits:run', server);
    requireActive(server);
    work.record('audit.requested', serverId, {});
    return queueRuns(work, server, 'manual');
  });
  return Promise.all(runIds.map(getRun));
}
