import { prepareToEvaluate } from '@/lib/audit/evaluate/evaluate';
import { after, DAY, HOUR, MINUTE, moveClock, now } from '@/lib/platform/clock';
import { currentPolicy } from '@/lib/policy/current-policy';
import { publishPolicy } from '@/lib/policy/publish-policy';
import { recordToday } from '@/lib/posture/history';
import { scheduleRuns } from '@/lib/runs/schedule-runs';
import { finishSweeps } from '@/lib/runs/sweeps';
import { changeSettings } from '@/lib/settings/change-settings';
import { DEFAULT_SETTINGS } from '@/lib/settings/schemas';
import { SAMPLE_HOST } from '../samples/access';
import { Company, runQueuedAudits } from './company';
import { MONTH_DAYS, monthOf, type Happening } from './month';
import { createPeople, type People } from './people';
import { startTraffic } from './traffic';

const CALLS_NEEDED = 10;
/** Audits are most of the wait. In the past they are set to daily, and run only as often as coverage needs. */
const AUDIT_LASTS = 2 * DAY - 2 * HOUR;

async function setUp({ admin }: People): Promise<void> {
  await changeSettings(admin, { allowedRanges: [`${SAMPLE_HOST}/32`], auditIntervalMinutes: DAY / MINUTE });
  const { version, policy } = await currentPolicy();
  const pilotRecord = { ...policy.pilotRecord, calls: CALLS_NEEDED };
  const limitedRecord = { ...policy.limitedRecord, calls: CALLS_NEEDED };
  const note = `The sample company is small, so ${CALLS_NEEDED} calls show that a stage was used.`;
  await publishPolicy(admin, { policy: { ...policy, pilotRecord, limitedRecord }, note, basedOn: version });
}

/** The scheduler's work, once a day, since a trend keeps one state for each day. */
async function sweep({ admin }: People, isToday: boolean): Promise<void> {
  if (isToday) await changeSettings(admin, { auditIntervalMinutes: DEFAULT_SETTINGS.auditIntervalMinutes });
  await scheduleRuns(isToday ? undefined : after(now(), -AUDIT_LASTS));
  await runQueuedAudits();
  await finishSweeps();
  await recordToday();
}

/**
 * Lives through the sample company's month on a moved clock, in a new database whose sample servers are being served.
 * Nothing else may use this process's clock meanwhile.
 */
export async function playHistory(onDay: (day: number, of: number) => void, signal: AbortSignal): Promise<void> {
  prepareToEvaluate();
  const end = now().getTime();
  const realOffset = end - Date.now();
  const goTo = (time: number): void => moveClock(time - now().getTime());

  goTo(end - (MONTH_DAYS - 1) * DAY - 8 * HOUR);
  const people = await createPeople();
  await setUp(people);
  const traffic = await startTraffic(people.owner);
  try {
    const days = Array.from({ length: MONTH_DAYS }, (_, index): Happening => [
      (MONTH_DAYS - 1 - index) * DAY,
      () => sweep(people, index === MONTH_DAYS - 1).then(() => onDay(index + 1, MONTH_DAYS)),
    ]);
    for (const [ago, act] of [...monthOf(new Company(people), traffic), ...days].sort(([a], [b]) => b - a)) {
      signal.throwIfAborted();
      // Two things of the same hour keep their order.
      goTo(Math.max(end - ago, now().getTime()));
      await act();
    }
  } finally {
    await traffic.stop();
    goTo(Date.now() + realOffset);
  }
}
