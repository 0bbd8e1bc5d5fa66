import { DAY, now } from '@/lib/platform/clock';
import { takeTurn } from '@/lib/platform/lock';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import type { Remover } from './batch';
import { underHold } from './held';
import { RETAINED_KINDS, type RetainedKind } from './kinds';
import { readRetention } from './periods';
import { removeRunOutput, removeUploads } from './remove-evidence';
import { eraseTrailPayloads, removeCalls } from './remove-logs';
import { removeUnused } from './remove-snapshots';
import { foldRuns } from './run-days';

/** Batches that lock servers are small, as audits of those wait meanwhile. */
const REMOVERS: Record<RetainedKind, { remove: Remover; limit: number }> = {
  runs: { remove: foldRuns, limit: 10_000 },
  runOutput: { remove: removeRunOutput, limit: 500 },
  uploads: { remove: removeUploads, limit: 100 },
  calls: { remove: removeCalls, limit: 20_000 },
  trailPayloads: { remove: eraseTrailPayloads, limit: 2000 },
  snapshots: { remove: removeUnused, limit: 200 },
};

/** Periods and holds are read anew for each batch, and its trail event commits with it. */
function removeBatch(kind: RetainedKind): Promise<number> {
  return doWork(GATEHOUSE, async ({ tx, record }) => {
    await takeTurn(tx, 'retention');
    const days = (await readRetention(tx)).days[kind];
    const { everything, serverIds: held } = await underHold(tx);
    if (days === null || everything) return 0;
    // Whole UTC days, so that an hourly sweep has work, and writes events, once a day.
    const before = new Date((Math.floor(now().getTime() / DAY) - days) * DAY);
    const { remove, limit } = REMOVERS[kind];
    const count = await remove({ tx, before, held, limit });
    if (count > 0) record('retention.swept', null, { kind, count, days, before: before.toISOString() });
    return count;
  });
}

/** A kind that fails does not hold up the others. */
export async function sweepRetention(signal?: AbortSignal): Promise<void> {
  const failures: unknown[] = [];
  for (const kind of RETAINED_KINDS) {
    try {
      while (!signal?.aborted && (await removeBatch(kind)) > 0);
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw new AggregateError(failures, failures.join('; '));
}
