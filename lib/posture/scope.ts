import { FAILING_SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { STANDING_STATUSES } from '@/lib/findings/lifecycle';
import { inFleet } from '@/lib/inventory/filter';
import { DEPLOYED_STAGES } from '@/lib/inventory/stages';
import { after, DAY, now } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { among } from '@/lib/platform/sql';
import type { PostureQuery } from './schemas';

export interface Scope extends PostureQuery {
  intakeOnly: boolean;
  /** The start of the window's first UTC day. */
  since: Date;
}

export const MTTR_SEVERITIES: Severity[] = ['critical', 'high'];

export function startOfDay(time: Date): Date {
  return new Date(Math.floor(time.getTime() / DAY) * DAY);
}

export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** `listed` is part of the default, but worth naming only where it was asked for or adds a server. */
export function stagesCounted({ stage }: Scope, withListed: boolean): Scope['stage'] {
  return stage.filter((one) => one !== 'listed' || withListed);
}

export async function resolveScope(query: PostureQuery): Promise<Scope> {
  const since = after(startOfDay(now()), -(query.days - 1) * DAY);
  if (query.stage.length > 0) return { ...query, since, intakeOnly: false };
  const deployed = await db().server.findFirst({
    where: { stage: { in: [...DEPLOYED_STAGES] } },
    select: { id: true },
  });
  return { ...query, since, stage: deployed ? [...DEPLOYED_STAGES, 'listed'] : ['intake'], intakeOnly: !deployed };
}

/** For a Result aliased `r`. A failure whose findings are all false positives counts as passed. */
export const IS_COUNTED = Prisma.sql`r.outcome IN ('pass', 'fail')`;
export const HAS_FAILED = Prisma.sql`(r.outcome = 'fail' AND EXISTS (
  SELECT FROM "Finding" f WHERE f."revisionId" = r."revisionId" AND f.rule = r.rule
    AND ${among(Prisma.sql`f.status`, STANDING_STATUSES)} AND ${among(Prisma.sql`f.severity`, FAILING_SEVERITIES)} OFFSET 0))`;

/** The repairs made within the window, of every severity. They know their stage, but not who listed it. */
export function repairsIn(scope: Scope): Prisma.Sql {
  return Prisma.sql`
    SELECT s.*, date_part('epoch', s."repairedAt" - s."openedAt") / 3600 AS hours FROM (SELECT *, FALSE AS listed FROM "Repair") s
    WHERE s."repairedAt" >= ${scope.since} AND ${inFleet(scope, Prisma.sql`s."serverId"`)} AND ${among(Prisma.sql`s.suite`, scope.suite)}`;
}

export function mttrSeverities(scope: Scope): Severity[] {
  return scope.severity.length > 0 ? scope.severity : MTTR_SEVERITIES;
}
