import { after, MINUTE, now } from '@/lib/platform/clock';
import { Prisma } from '@/lib/platform/db';
import { oneOf } from '@/lib/platform/paging';
import { among } from '@/lib/platform/sql';
import type { InstallationSettings } from '@/lib/settings/schemas';
import type { StageChoice } from './stages';

export interface FleetFilter {
  stage: StageChoice[];
  ownerId: string[];
  serverId: string[];
}

/** Which servers a list or a number is about. Shared, so that the two always agree. */
export function fleetWhere({ stage, ownerId, serverId }: FleetFilter): Prisma.ServerWhereInput {
  return {
    id: oneOf(serverId),
    AND: stage.includes('listed')
      ? { OR: [{ stage: oneOf(stage) }, { stage: 'intake', listed: true }] }
      : { stage: oneOf(stage) },
    ...(ownerId.length > 0 && {
      OR: [{ ownerId: { in: ownerId } }, ...(ownerId.includes('none') ? [{ ownerId: null }] : [])],
    }),
  };
}

/** `fleetWhere` in SQL, for a table aliased `s` with a stage, an owner and `listed`. */
export function inFleet({ stage, ownerId, serverId }: FleetFilter, idColumn = Prisma.sql`s.id`): Prisma.Sql {
  const orListed = stage.includes('listed') ? Prisma.sql`OR s.stage = 'intake' AND s.listed` : Prisma.empty;
  const orUnowned = ownerId.includes('none') ? Prisma.sql`OR s."ownerId" IS NULL` : Prisma.empty;
  return Prisma.sql`(${among(Prisma.sql`s.stage`, stage)} ${orListed})
    AND (${among(Prisma.sql`s."ownerId"`, ownerId)} ${orUnowned}) AND ${among(idColumn, serverId)}`;
}

/** A revision is covered by a complete run since this time: two audit intervals ago. */
export function coverageCutoff(settings: InstallationSettings): Date {
  return after(now(), -2 * settings.auditIntervalMinutes * MINUTE);
}

export function isCovered(revision: { lastCompleteAt: Date | null }, cutoff: Date): boolean {
  return revision.lastCompleteAt !== null && revision.lastCompleteAt >= cutoff;
}

export function coveredWhere(covered: boolean, cutoff: Date): Prisma.ServerWhereInput {
  return {
    live: covered
      ? { lastCompleteAt: { gte: cutoff } }
      : { OR: [{ lastCompleteAt: null }, { lastCompleteAt: { lt: cutoff } }] },
  };
}
