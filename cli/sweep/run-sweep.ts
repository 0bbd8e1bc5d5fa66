import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '@/lib/audit/text/shorten';
import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { recordToday } from '@/lib/posture/history';
import { sumTallies } from '@/lib/posture/tallies';
import { readDueRegistries } from '@/lib/registries/read-due';
import { currentSlot, requeueLostRuns, scheduleRuns } from '@/lib/runs/schedule-runs';
import { countUnfinishedRuns, finishSweeps } from '@/lib/runs/sweeps';
import { interruptibly } from '../io/interrupt';
import { tell } from '../io/output';
import { eventually } from '../launcher/processes';
import { startWorkerService } from '../launcher/services';

export interface SweepOptions {
  all?: boolean;
  work: boolean;
  wait: number;
  format: 'text' | 'json';
}

const POLL_MS = 500;
const REPORT_EVERY_MS = 10_000;
const ALERT_WAIT_MS = 20_000;

async function waitForAudits({ wait, work }: SweepOptions, signal: AbortSignal): Promise<void> {
  const [queuedBy, began] = [now(), performance.now()];
  for (let reports = 0, left; (left = await countUnfinishedRuns(queuedBy)) > 0; await sleep(POLL_MS)) {
    signal.throwIfAborted();
    const waited = performance.now() - began;
    if (waited > wait * MINUTE) {
      const fix = work ? 'Allow more time with --wait.' : 'Check that a worker is running, or leave out --no-work.';
      throw new AppError(
        'unavailable',
        `After ${wait} min, ${counted(left, 'audit')} had not ended. They stay queued. ${fix}`,
      );
    }
    if (waited >= reports * REPORT_EVERY_MS && ++reports) tell(`${counted(left, 'audit')} to go…`);
  }
}

/** Its own worker may be the only one, so each alert gets its first attempt before that stops. */
function waitForAlerts(signal: AbortSignal): Promise<boolean> {
  const untried = { status: 'pending', attempts: 0, channel: { enabled: true, failures: 0 } };
  return eventually(
    async () => signal.aborted || (await db().alertDelivery.count({ where: untried })) === 0,
    ALERT_WAIT_MS,
  );
}

async function printSummary(queued: number, format: SweepOptions['format']): Promise<void> {
  const audited = { stage: { in: AUDITED_STAGES } };
  const servers = await db().server.count({ where: audited });
  const incomplete = await db().server.count({ where: { ...audited, live: { lastRunProblem: { not: null } } } });
  const failed = await db().registry.findMany({
    where: { enabled: true, problem: { not: null } },
    select: { name: true, problem: true },
  });
  for (const { name, problem } of failed) tell(`The registry ${name} could not be read: ${problem}`);
  const { open } = await sumTallies({ stage: AUDITED_STAGES, ownerId: [], serverId: [], suite: [] });
  console.log(
    format === 'json'
      ? JSON.stringify({ servers, queued, incomplete, failedRegistries: failed.length, openFindings: open }, null, 2)
      : `${counted(servers, 'server')} swept, with ${counted(queued, 'new audit')}. ` +
          `Incomplete: ${incomplete}. Open findings: ${open.critical} critical, ${open.high} high.`,
  );
}

/** Gives the number of audits that it queued. */
async function sweep(options: SweepOptions, signal: AbortSignal): Promise<number> {
  const slot = options.all ? now() : await currentSlot();
  const [queued] = await Promise.all([scheduleRuns(slot), readDueRegistries(slot, signal)]);
  signal.throwIfAborted();
  await requeueLostRuns(0);
  const worker = options.work ? await startWorkerService() : null;
  try {
    await waitForAudits(options, signal);
    if (worker) await waitForAlerts(signal);
  } finally {
    await worker?.stop();
  }
  await finishSweeps();
  await recordToday();
  return queued;
}

/** Safe beside any number of schedulers and other sweeps: a server is audited once for each slot. */
export async function runSweep(options: SweepOptions): Promise<void> {
  // Left to itself, Ctrl-C would stop the embedded database under the worker.
  const [queued] = (await interruptibly((signal) => [sweep(options, signal)])) ?? [];
  if (queued === undefined) tell('Audits that have not ended stay queued.');
  else await printSummary(queued, options.format);
}
