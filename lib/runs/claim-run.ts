import { now } from '@/lib/platform/clock';
import { db, PREPARED, type Run } from '@/lib/platform/db';
import type { QueueName } from '@/lib/platform/queue';

export interface Claim {
  id: string;
  revisionId: string;
  attempts: number;
  /** Higher for every later attempt at any run. */
  fence: bigint;
}

/** Starts an attempt, taking over from any earlier one. Null when the run has finished. */
export async function claimRun(id: string): Promise<Claim | null> {
  const [claim] = await db().$queryRaw<Claim[]>`${PREPARED}
    UPDATE "Run"
    SET status = 'running', attempts = attempts + 1, step = 'Starting', "startedAt" = ${now()},
        fence = nextval(pg_get_serial_sequence('"Run"', 'fence'))
    WHERE id = ${id} AND status IN ('queued', 'running')
    RETURNING id, "revisionId", attempts, fence`;
  return claim ?? null;
}

/** Matches the run only while this attempt still holds it. */
export function heldBy(claim: Claim): { id: string; fence: bigint; status: 'running' } {
  return { id: claim.id, fence: claim.fence, status: 'running' };
}

/** The attempt does not count, and the run waits for the next worker, on another queue if one is given. */
export function releaseRun(claim: Claim, queue?: QueueName): Promise<Run[]> {
  return db().run.updateManyAndReturn({
    where: heldBy(claim),
    data: { status: 'queued', step: null, attempts: { decrement: 1 }, queue },
  });
}
