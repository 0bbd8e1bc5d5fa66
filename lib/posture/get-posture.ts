import { SEVERITIES } from '@/lib/audit/model/severity';
import { bySeverity } from '@/lib/findings/count-findings';
import { coverageCutoff, coveredSince, inFleet } from '@/lib/inventory/filter';
import { after, DAY, isoOrNull } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { schedulerStatus } from '@/lib/runs/heartbeat';
import { readSettings } from '@/lib/settings/read-settings';
import { pastDays, type Tally } from './history';
import { TARGETS, type Posture, type PostureQuery } from './schemas';
import { mttrSeverities, repairsIn, resolveScope } from './scope';
import { sumTallies } from './tallies';

interface RepairGroup {
  day: string;
  severity: string;
  count: number;
  hours: number;
}

interface StageGroup {
  stage: string;
  counted: boolean;
  servers: number;
  covered: number;
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

function sum<Field extends string>(groups: Record<NoInfer<Field>, number>[], field: Field): number {
  return groups.reduce((total, group) => total + group[field], 0);
}

function meanHours(groups: RepairGroup[]): number | null {
  return ratio(sum(groups, 'hours'), sum(groups, 'count'));
}

/** No data is null, never a perfect score. */
function signalsOf(tally: Tally | undefined): Record<'passRate' | 'criticalOpen' | 'coverage', number | null> {
  if (!tally || tally.servers === 0) return { passRate: null, criticalOpen: null, coverage: null };
  const { passed, failed, critical, covered, servers } = tally;
  return {
    passRate: ratio(passed, passed + failed),
    criticalOpen: passed + failed + critical > 0 ? critical : null,
    coverage: ratio(covered, servers),
  };
}

function against(value: number | null, target: number, better: 'higher' | 'lower'): Posture['criticalOpen'] {
  return { value, target, met: value === null ? null : better === 'higher' ? value >= target : value <= target };
}

export async function getPosture(query: PostureQuery): Promise<Posture> {
  const scope = await resolveScope(query);
  const cutoff = coverageCutoff(await readSettings());
  const [{ open, oldest, ...results }, stages, repairs, history, scheduler] = await Promise.all([
    sumTallies(scope),
    db().$queryRaw<StageGroup[]>`
      SELECT s.stage, ${inFleet({ ...scope, ownerId: [], serverId: [] })} AS counted, count(*)::int AS servers,
        count(*) FILTER (WHERE ${coveredSince(cutoff)})::int AS covered
      FROM "Server" s JOIN "Revision" v ON v.id = s."liveId" WHERE ${inFleet({ ...scope, stage: [] })} GROUP BY 1, 2`,
    db().$queryRaw<RepairGroup[]>`
      SELECT "repairedAt"::date::text AS day, severity, count(*)::int, sum(hours) AS hours
      FROM (${repairsIn(scope)}) repairs GROUP BY "repairedAt"::date, severity`,
    pastDays(scope),
    schedulerStatus(),
  ]);

  const counted = stages.filter((group) => group.counted);
  const [servers, covered] = [sum(counted, 'servers'), sum(counted, 'covered')];
  const serversByStage = Object.fromEntries(
    stages.map(({ stage }) => [
      stage,
      sum(
        stages.filter((group) => group.stage === stage),
        'servers',
      ),
    ]),
  );
  const anyListed = counted.some(({ stage }) => stage === 'intake');
  const current = signalsOf({ ...results, covered, servers, critical: open.critical });
  const shown = scope.severity.length > 0 ? scope.severity : SEVERITIES;
  const oldestOpenAt = shown.flatMap((severity) => isoOrNull(oldest[severity]) ?? []).sort()[0] ?? null;
  const headline = repairs.filter(({ severity }) => (mttrSeverities(scope) as string[]).includes(severity));

  return {
    stages: scope.stage.filter((stage) => stage !== 'listed' || query.stage.length > 0 || anyListed),
    intakeOnly: scope.intakeOnly,
    scheduler,
    passRate: { ...against(current.passRate, TARGETS.passRate, 'higher'), ...results },
    criticalOpen: against(current.criticalOpen, TARGETS.criticalOpen, 'lower'),
    mttrHours: {
      ...against(meanHours(headline), TARGETS.mttrHours, 'lower'),
      repairs: sum(headline, 'count'),
      bySeverity: bySeverity((severity) => meanHours(repairs.filter((group) => group.severity === severity))),
      oldestOpenAt,
    },
    coverage: { ...against(current.coverage, TARGETS.coverage, 'higher'), covered, servers },
    openFindings: bySeverity((severity) => (shown.includes(severity) ? open[severity] : 0)),
    serversByStage,
    trend: Array.from({ length: scope.days }, (_, index) => {
      const day = after(scope.since, index * DAY)
        .toISOString()
        .slice(0, 10);
      const signals = index === scope.days - 1 ? current : signalsOf(history.get(day));
      return { day, ...signals, mttrHours: meanHours(headline.filter((group) => group.day === day)) };
    }),
  };
}
