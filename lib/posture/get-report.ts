import { coverageCutoff, coveredSince, inFleet } from '@/lib/inventory/filter';
import { STAGES } from '@/lib/inventory/stages';
import { after, DAY, now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { fieldError } from '@/lib/platform/errors';
import { among } from '@/lib/platform/sql';
import { schedulerStatus } from '@/lib/runs/heartbeat';
import { readSettings } from '@/lib/settings/read-settings';
import { EVERYONE, pastDays, type Tally } from './history';
import { byOwasp } from './owasp';
import { MAX_DAYS, type PostureReport, type PostureReportQuery, type Signals } from './schemas';
import { dayOf, MTTR_SEVERITIES, repairsIn, resolveScope, stagesCounted, startOfDay, type Scope } from './scope';
import { fourSignals, sum, trendOf, type RepairGroup } from './signals';
import { ALL_SUITES, refreshTallies } from './tallies';

const DEFAULT_DAYS = 30;

/** `owner` is an id, or `none`. */
interface Place {
  owner: string;
  stage: string;
}

interface Shares {
  tallies: (Tally & Place)[];
  repairs: (RepairGroup & Place)[];
}

function periodOf(query: PostureReportQuery): { first: Date; last: Date; days: number } {
  const today = startOfDay(now());
  const last = query.to && new Date(query.to) < today ? new Date(query.to) : today;
  const first = query.from ? new Date(query.from) : after(last, -(DEFAULT_DAYS - 1) * DAY);
  const days = (last.getTime() - first.getTime()) / DAY + 1;
  if (days < 1) throw fieldError('from', `The period starts after it ends. Choose a first day up to ${dayOf(last)}.`);
  if (days > MAX_DAYS) throw fieldError('from', `The period has ${days} days. Choose one of at most ${MAX_DAYS}.`);
  return { first, last, days };
}

async function talliesNow(scope: Scope): Promise<Shares['tallies']> {
  const cutoff = coverageCutoff(await readSettings());
  await refreshTallies();
  return db().$queryRaw`
    SELECT coalesce(s."ownerId", 'none') AS owner, s.stage, count(*)::int AS servers,
      count(*) FILTER (WHERE ${coveredSince(cutoff)})::int AS covered, coalesce(sum(t.passed), 0)::int AS passed,
      coalesce(sum(t.failed), 0)::int AS failed, coalesce(sum(t.open[1]), 0)::int AS critical
    FROM "Server" s JOIN "Revision" v ON v.id = s."liveId"
    LEFT JOIN "SuiteTally" t ON t."revisionId" = v.id AND t.suite = ${ALL_SUITES}
    WHERE ${inFleet(scope)} GROUP BY 1, 2`;
}

async function lastRecordedDay(first: Date, last: Date): Promise<Date | null> {
  const where = { day: { gte: first, lte: last } };
  return (await db().postureSum.findFirst({ where, select: { day: true }, orderBy: { day: 'desc' } }))?.day ?? null;
}

function talliesOn(day: Date, scope: Scope): Promise<Shares['tallies']> {
  return db().$queryRaw`
    SELECT s."ownerId" AS owner, s.stage, servers, covered, passed, failed, critical FROM "PostureSum" s
    WHERE s.day = ${day}::date AND s."ownerId" <> ${EVERYONE} AND ${inFleet(scope)}`;
}

function total(tallies: Tally[]): Tally {
  const [passed, failed, critical] = [sum(tallies, 'passed'), sum(tallies, 'failed'), sum(tallies, 'critical')];
  return { passed, failed, critical, covered: sum(tallies, 'covered'), servers: sum(tallies, 'servers') };
}

/** A place with repairs but no servers left has a row too, so that the rows add up. */
function signalsBy(field: keyof Place, all: Shares): Map<string, Signals> {
  const groups = new Map<string, Shares>();
  const groupOf = (place: Place): Shares => {
    const group = groups.get(place[field]) ?? { tallies: [], repairs: [] };
    groups.set(place[field], group);
    return group;
  };
  for (const tally of all.tallies) groupOf(tally).tallies.push(tally);
  for (const repair of all.repairs) groupOf(repair).repairs.push(repair);
  return new Map([...groups].map(([key, { tallies, repairs }]) => [key, fourSignals(total(tallies), repairs)]));
}

function missedTargets({ passRate, criticalOpen, mttrHours, coverage }: Signals): number {
  return [passRate, criticalOpen, mttrHours, coverage].filter(({ met }) => met === false).length;
}

async function byOwner(shares: Shares): Promise<PostureReport['byOwner']> {
  const groups = signalsBy('owner', shares);
  const people = await db().user.findMany({
    where: { id: { in: [...groups.keys()] } },
    select: { id: true, name: true },
  });
  const owners = new Map(people.map((person) => [person.id, person]));
  return [...groups]
    .map(([id, signals]) => ({ owner: owners.get(id) ?? null, ...signals }))
    .sort(
      (a, b) =>
        (b.criticalOpen.value ?? 0) - (a.criticalOpen.value ?? 0) ||
        missedTargets(b) - missedTargets(a) ||
        (a.owner?.name ?? '').localeCompare(b.owner?.name ?? ''),
    );
}

export async function getPostureReport(query: PostureReportQuery): Promise<PostureReport> {
  const madeAt = now();
  const { first, last, days } = periodOf(query);
  const filter = { stage: query.stage, ownerId: query.ownerId, serverId: [], suite: [], severity: [], days };
  const scope = { ...(await resolveScope(filter)), since: first };
  const endsToday = last >= startOfDay(madeAt);
  const asOf = endsToday ? last : await lastRecordedDay(first, last);
  const repaired = Prisma.sql`
    SELECT * FROM (${repairsIn(scope)}) r
    WHERE "repairedAt" < ${after(last, DAY)} AND ${among(Prisma.sql`severity`, MTTR_SEVERITIES)}`;

  const [tallies, repairs, daily, history, categories, scheduler] = await Promise.all([
    endsToday ? talliesNow(scope) : asOf ? talliesOn(asOf, scope) : [],
    db().$queryRaw<Shares['repairs']>`
      SELECT coalesce("ownerId", 'none') AS owner, stage, count(*)::int, sum(hours) AS hours
      FROM (${repaired}) r GROUP BY 1, 2`,
    db().$queryRaw<(RepairGroup & { day: string })[]>`
      SELECT "repairedAt"::date::text AS day, count(*)::int, sum(hours) AS hours
      FROM (${repaired}) r GROUP BY "repairedAt"::date`,
    pastDays(scope),
    byOwasp(scope, repaired),
    schedulerStatus(),
  ]);
  const closing = total(tallies);
  const stages = signalsBy('stage', { tallies, repairs });

  return {
    ...{ from: dayOf(first), to: dayOf(last), asOf: asOf && dayOf(asOf), madeAt: madeAt.toISOString() },
    stages: stagesCounted(scope, query.stage.length > 0 || stages.has('intake')),
    intakeOnly: scope.intakeOnly,
    scheduler,
    ...fourSignals(closing, repairs),
    trend: trendOf(scope, (day, isLast) => (isLast && endsToday ? closing : history.get(day)), daily),
    byOwner: await byOwner({ tallies, repairs }),
    byStage: STAGES.flatMap((stage) => {
      const signals = stages.get(stage);
      return signals ? { stage, ...signals } : [];
    }),
    byOwasp: categories,
  };
}
