import { SEVERITIES } from '@/lib/audit/model/severity';
import { bySeverity } from '@/lib/findings/count-findings';
import { coverageCutoff, coveredSince, inFleet } from '@/lib/inventory/filter';
import { isoOrNull } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { schedulerStatus } from '@/lib/runs/heartbeat';
import { readSettings } from '@/lib/settings/read-settings';
import { pastDays } from './history';
import type { Posture, PostureQuery } from './schemas';
import { mttrSeverities, repairsIn, resolveScope, stagesCounted } from './scope';
import { fourSignals, meanHours, sum, trendOf, type RepairGroup } from './signals';
import { sumTallies } from './tallies';

interface StageGroup {
  stage: string;
  counted: boolean;
  servers: number;
  covered: number;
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
    db().$queryRaw<(RepairGroup & { day: string; severity: string })[]>`
      SELECT "repairedAt"::date::text AS day, severity, count(*)::int, sum(hours) AS hours
      FROM (${repairsIn(scope)}) repairs GROUP BY "repairedAt"::date, severity`,
    pastDays(scope),
    schedulerStatus(),
  ]);

  const counted = stages.filter((group) => group.counted);
  const [servers, covered] = [sum(counted, 'servers'), sum(counted, 'covered')];
  const serversByStage: Record<string, number> = {};
  for (const group of stages) serversByStage[group.stage] = (serversByStage[group.stage] ?? 0) + group.servers;
  const anyListed = counted.some(({ stage }) => stage === 'intake');
  const current = { ...results, covered, servers, critical: open.critical };
  const shown = scope.severity.length > 0 ? scope.severity : SEVERITIES;
  const oldestOpenAt = shown.flatMap((severity) => isoOrNull(oldest[severity]) ?? []).sort()[0] ?? null;
  const headline = repairs.filter(({ severity }) => (mttrSeverities(scope) as string[]).includes(severity));
  const signals = fourSignals(current, headline);

  return {
    stages: stagesCounted(scope, query.stage.length > 0 || anyListed),
    intakeOnly: scope.intakeOnly,
    scheduler,
    ...signals,
    mttrHours: {
      ...signals.mttrHours,
      bySeverity: bySeverity((severity) => meanHours(repairs.filter((group) => group.severity === severity))),
      oldestOpenAt,
    },
    openFindings: bySeverity((severity) => (shown.includes(severity) ? open[severity] : 0)),
    serversByStage,
    trend: trendOf(scope, (day, isLast) => (isLast ? current : history.get(day)), headline),
  };
}
