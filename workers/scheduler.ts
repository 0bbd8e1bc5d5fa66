import { forgetExpiredAccess } from '@/lib/access/sessions';
import { queueDigests } from '@/lib/alerts/sources/digests';
import { catchUpOnFindings, forgetOldDeliveries } from '@/lib/alerts/upkeep';
import { autoSuspend } from '@/lib/approvals/auto-suspend';
import { recordApprovalExpiries } from '@/lib/approvals/watch-expiry';
import { forgetExpiredAttempts } from '@/lib/connections/browser-sign-in';
import { lapseExpiredExceptions } from '@/lib/findings/revoke-exception';
import { eraseHeldPayloads } from '@/lib/gateway/held/payload';
import { forgetSpentCounters } from '@/lib/gateway/limits/ledger';
import { HOUR, MINUTE } from '@/lib/platform/clock';
import { log } from '@/lib/platform/log';
import { rest } from '@/lib/platform/wait';
import { recordToday } from '@/lib/posture/history';
import { refreshTallies } from '@/lib/posture/tallies';
import { readDueRegistries } from '@/lib/registries/read-due';
import { sweepRetention } from '@/lib/retention/sweep';
import { beat } from '@/lib/runs/heartbeat';
import { currentSlot, requeueIfShort, requeueLostRuns, scheduleRuns } from '@/lib/runs/schedule-runs';
import { finishSweeps } from '@/lib/runs/sweeps';
import { nameTools } from '@/lib/search/name-tools';
import { forgetOldRuns, runDueTasks } from '@/lib/synthetic/run-due-tasks';
import { sweepTelemetry } from '@/lib/telemetry/sweep-telemetry';
import { keepCheckpoint } from '@/lib/trail/sign-checkpoint';

// Each chore is idempotent, so every worker runs them all and none needs to be the leader.
const CHORES: Record<string, { every: number; run: (signal: AbortSignal) => Promise<unknown> }> = {
  // Apart from the audits, which a slow registry must not delay. A server that it adds comes with its first audit.
  'read registries': { every: MINUTE / 4, run: async (signal) => readDueRegistries(await currentSlot(), signal) },
  // The heartbeat says that audits are being scheduled, not merely that the process is up.
  'schedule audits': { every: MINUTE / 4, run: () => scheduleRuns().then(beat) },
  'finish sweeps': { every: MINUTE / 12, run: finishSweeps },
  'refresh tallies': { every: MINUTE / 12, run: refreshTallies },
  'refill the queue': { every: MINUTE / 12, run: requeueIfShort },
  'requeue lost audits': { every: 5 * MINUTE, run: () => requeueLostRuns() },
  'lapse exceptions': { every: MINUTE / 4, run: lapseExpiredExceptions },
  'record expiring approvals': { every: MINUTE, run: recordApprovalExpiries },
  'judge telemetry': { every: MINUTE / 4, run: sweepTelemetry },
  'suspend by policy': { every: MINUTE / 12, run: autoSuspend },
  'run synthetic tasks': { every: MINUTE / 12, run: runDueTasks },
  'forget old task runs': { every: HOUR, run: forgetOldRuns },
  'queue digests': { every: 5 * MINUTE, run: queueDigests },
  'catch up on alerts': { every: HOUR, run: catchUpOnFindings },
  'forget old deliveries': { every: HOUR, run: forgetOldDeliveries },
  'erase held payloads': { every: MINUTE, run: eraseHeldPayloads },
  'forget spent limits': { every: HOUR, run: forgetSpentCounters },
  'index tool names': { every: MINUTE, run: nameTools },
  'sign a checkpoint': { every: MINUTE, run: keepCheckpoint },
  'apply retention': { every: HOUR, run: sweepRetention },
  'record posture': { every: 5 * MINUTE, run: recordToday },
  'forget expired sign-ins': { every: HOUR, run: forgetExpiredAttempts },
  'forget expired sessions': { every: HOUR, run: forgetExpiredAccess },
};

/** Resolves once the signal has fired and the chores in hand are done. */
export async function runScheduler(signal: AbortSignal): Promise<void> {
  await Promise.all(
    Object.entries(CHORES).map(async ([chore, { every, run }]) => {
      while (!signal.aborted) {
        await run(signal).catch((error: unknown) => log.error({ err: error }, `Could not ${chore}`));
        await rest(every, signal);
      }
    }),
  );
}
