import type { Target } from '@/lib/inventory/revision-choice';
import { now } from '@/lib/platform/clock';
import { getRun } from '@/lib/runs/list-runs';
import { queueRun } from '@/lib/runs/queue-run';
import type { RunView } from '@/lib/runs/schemas';
import { doWork } from '@/lib/trail/work';
import { lockLocal } from './lock-local';

/** Queues an audit that does not reuse the stored behaviour. */
export async function testAgain(target: Target): Promise<RunView> {
  const runId = await doWork(target.actor, async (work) => {
    const { revision } = await lockLocal(work.tx, target, 'audits:run');
    await work.tx.behaviour.updateMany({ where: { revisionId: revision.id }, data: { reuseUntil: now() } });
    work.record('test.requested', target.id, { revision: revision.number });
    return queueRun(work, revision, 'manual');
  });
  return getRun(runId);
}
