import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { enqueueRuns, queueFor } from './queue-run';

/**
 * Call it once the version is committed: a run that still waits then will read it, and one under way may not have.
 * The runs count as scheduled, so that they do not hold up an audit that someone is waiting for.
 */
export async function auditFleetUnder(policyVersion: number): Promise<void> {
  const audited = { stage: { in: AUDITED_STAGES } };
  const revisions = await db().revision.findMany({
    where: { OR: [{ liveOf: audited }, { candidateOf: audited }], runs: { none: { status: 'queued' } } },
    select: { id: true, kind: true, slow: true },
  });
  const run = { slot: `policy-${policyVersion}`, trigger: 'schedule', createdAt: now() };
  const data = revisions.map((revision) => ({ ...run, revisionId: revision.id, queue: queueFor(revision) }));
  await enqueueRuns(await db().run.createManyAndReturn({ data, skipDuplicates: true }));
}
