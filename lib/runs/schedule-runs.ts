import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { db, Prisma, transaction, type Run } from '@/lib/platform/db';
import { countJobs, QUEUES } from '@/lib/platform/queue';
import { readSettings } from '@/lib/settings/read-settings';
import { enqueueRuns, queueFor } from './queue-run';
import { UNFINISHED } from './schemas';

/** A version 7 UUID, like the ids that Prisma makes. */
const NEW_ID = Prisma.sql`encode(set_bit(set_bit(overlay(uuid_send(gen_random_uuid())
  PLACING substring(int8send((extract(epoch FROM clock_timestamp()) * 1000)::bigint) FROM 3) FROM 1), 52, 1), 53, 1), 'hex')::uuid`;

export async function currentSlot(): Promise<Date> {
  const interval = (await readSettings()).auditIntervalMinutes * MINUTE;
  return new Date(Math.floor(now().getTime() / interval) * interval);
}

/** Gives a run to each revision that has had none since the slot's start. Any number of schedulers may do this at once. */
export async function scheduleRuns(slotStart?: Date): Promise<number> {
  const start = slotStart ?? (await currentSlot());
  const slot = start.toISOString();
  const due = await db().$queryRaw<{ id: string; kind: string; slow: boolean }[]>`
    SELECT v.id, v.kind, v.slow FROM "Revision" v JOIN "Server" s ON s.id = v."serverId"
    WHERE v.id IN (s."liveId", s."candidateId") AND s.stage = ANY(${AUDITED_STAGES}::text[])
      AND coalesce((SELECT max("createdAt") FROM "Run" WHERE "revisionId" = v.id) < ${start}, TRUE)
      AND NOT EXISTS (SELECT FROM "Run" WHERE "revisionId" = v.id AND status = ANY(${UNFINISHED}::text[]))
    ORDER BY v.id`;
  const runs = await transaction(async (tx) => {
    await tx.sweep.createMany({ data: [{ slot, startedAt: now() }], skipDuplicates: true });
    return tx.$queryRaw<Pick<Run, 'id' | 'queue' | 'trigger'>[]>`
      INSERT INTO "Run" (id, "revisionId", slot, trigger, queue, "createdAt")
      SELECT ${NEW_ID}, revision, ${slot}, 'schedule', queue, ${now()}
      FROM unnest(${due.map(({ id }) => id)}::text[], ${due.map(queueFor)}::text[]) AS due (revision, queue)
      ON CONFLICT DO NOTHING RETURNING id, queue, trigger`;
  });
  await enqueueRuns(runs);
  return runs.length;
}

/** A younger run's job may be on its way. */
const SETTLED_MS = 5000;

function unfinished(olderThan: number): Prisma.RunWhereInput {
  return { status: { in: UNFINISHED }, createdAt: { lte: after(now(), -olderThan) } };
}

/** Puts unfinished runs back on the queue, which ignores those whose job it still has. */
export async function requeueLostRuns(olderThan = SETTLED_MS): Promise<void> {
  const select = { id: true, queue: true, trigger: true };
  await enqueueRuns(await db().run.findMany({ where: unfinished(olderThan), select }));
}

/** Cheap enough to ask every few seconds: only a queue with fewer jobs than runs has surely lost some. */
export async function requeueIfShort(): Promise<void> {
  const waiting = await db().run.groupBy({ by: ['queue'], where: unfinished(SETTLED_MS) });
  for (const queue of QUEUES.filter((name) => waiting.some((group) => group.queue === name))) {
    const jobs = await countJobs(queue);
    if (jobs < (await db().run.count({ where: { ...unfinished(SETTLED_MS), queue } }))) return requeueLostRuns();
  }
}
