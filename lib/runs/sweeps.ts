import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { UNFINISHED } from './schemas';

const KEPT_FOR = 30 * DAY;

/** A sweep ends when no run from its start or before is unfinished. */
export async function finishSweeps(): Promise<void> {
  const finished = await db().$executeRaw`
    UPDATE "Sweep" s SET "finishedAt" = ${now()}
    WHERE "finishedAt" IS NULL AND NOT EXISTS (
      SELECT FROM "Run" WHERE status = ANY(${UNFINISHED}::text[]) AND (slot = s.slot OR "createdAt" <= s."startedAt"))`;
  if (finished > 0) await db().sweep.deleteMany({ where: { finishedAt: { lt: after(now(), -KEPT_FOR) } } });
}

export async function lastSweep(): Promise<{ startedAt: Date; finishedAt: Date } | null> {
  const sweep = await db().sweep.findFirst({ where: { finishedAt: { not: null } }, orderBy: { finishedAt: 'desc' } });
  return sweep?.finishedAt ? { startedAt: sweep.startedAt, finishedAt: sweep.finishedAt } : null;
}

export function countUnfinishedRuns(queuedBy: Date): Promise<number> {
  return db().run.count({ where: { status: { in: UNFINISHED }, createdAt: { lte: queuedBy } } });
}
