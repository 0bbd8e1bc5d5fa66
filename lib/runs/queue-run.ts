import { randomUUID } from 'node:crypto';
import { isHosted } from '@/lib/inventory/kinds';
import { revisionsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { isAudited } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Run } from '@/lib/platform/db';
import { enqueue, QUEUES, type QueueName } from '@/lib/platform/queue';
import type { Work } from '@/lib/trail/work';
import type { Trigger } from './schemas';

interface Queueable {
  id: string;
  kind: string;
  slow: boolean;
}

/** Separate queues, so that neither sandboxes nor servers that hang hold up the healthy ones. */
export function queueFor({ kind, slow }: Queueable): QueueName {
  if (isHosted(kind) || kind === 'catalogue') return slow ? 'audit-remote-slow' : 'audit-remote';
  return slow ? 'audit-slow' : 'audit-sandbox';
}

/** A run that someone waits for goes ahead of the sweep. */
export async function enqueueRuns(runs: Pick<Run, 'id' | 'queue' | 'trigger'>[]): Promise<void> {
  for (const queue of QUEUES) {
    const jobs = runs
      .filter((run) => run.queue === queue)
      .map(({ id, trigger }) => ({ id, data: { runId: id }, priority: trigger === 'schedule' ? 1 : undefined }));
    await enqueue(queue, jobs);
  }
}

/** The run row is the intent; its job follows the commit. A run that someone asked for and still waits serves again. */
export async function queueRun(work: Work, revision: Queueable, trigger: Trigger): Promise<string> {
  const waiting = { revisionId: revision.id, status: 'queued', trigger: { not: 'schedule' } };
  // The update holds the row until commit, so no worker can start it before this change is visible.
  const [reused] = await work.tx.run.updateManyAndReturn({ where: waiting, data: { trigger } });
  const run =
    reused ??
    (await work.tx.run.create({
      data: { revisionId: revision.id, slot: randomUUID(), trigger, queue: queueFor(revision), createdAt: now() },
    }));
  work.afterCommit(() => enqueueRuns([run]));
  return run.id;
}

export async function queueRuns(work: Work, server: LoadedServer, trigger: Trigger): Promise<string[]> {
  const ids: string[] = [];
  for (const revision of isAudited(server.stage) ? revisionsOf(server) : [])
    ids.push(await queueRun(work, revision, trigger));
  return ids;
}

/** For when what an audit reads has changed: a run in flight is void, and a new one is queued. */
export async function auditAfresh(work: Work, revisionId: string): Promise<void> {
  const revision = await work.tx.revision.update({
    where: { id: revisionId },
    data: { epoch: { increment: 1 }, slow: false },
    select: { id: true, kind: true, slow: true },
  });
  await queueRun(work, revision, 'change');
}
