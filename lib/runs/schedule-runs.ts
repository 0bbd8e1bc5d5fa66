import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { readSettings } from '@/lib/settings/read-settings';
import { enqueueRuns, queueFor } from './queue-run';
import { UNFINISHED } from './schemas';

const select = { id: true, queue: true, trigger: true } as const;

/** Gives each revision a run in the current time slot. Any number of schedulers may do this at once. */
export async function scheduleRuns(): Promise<number> {
  const interval = (await readSettings()).auditIntervalMinutes * MINUTE;
  const slotStart = new Date(Math.floor(now().getTime() / interval) * interval);
  const audited = { stage: { in: AUDITED_STAGES } };
  const due = await db().revision.findMany({
    where: {
      OR: [{ liveOf: audited }, { candidateOf: audited }],
      runs: { none: { OR: [{ createdAt: { gte: slotStart } }, { status: { in: UNFINISHED } }] } },
    },
    select: { id: true, kind: true, slow: true },
  });
  const runs = await db().run.createManyAndReturn({
    data: due.map((revision) => ({
      revisionId: revision.id,
      slot: slotStart.toISOString(),
      trigger: 'schedule',
      queue: queueFor(revision),
      createdAt: now(),
    })),
    skipDuplicates: true,
    select,
  });
  await enqueueRuns(runs);
  return runs.length;
}

/** Puts unfinished runs back on the queue, which ignores those whose job it still has. */
export async function requeueLostRuns(olderThan = MINUTE): Promise<void> {
  const where = { status: { in: UNFINISHED }, createdAt: { lte: after(now(), -olderThan) } };
  await enqueueRuns(await db().run.findMany({ where, select }));
}
