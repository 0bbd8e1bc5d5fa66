import { after, MINUTE, now } from '@/lib/platform/clock';
import { Prisma } from '@/lib/platform/db';
import { among } from '@/lib/platform/sql';
import type { InstallationSettings } from '@/lib/settings/schemas';
import type { StageChoice } from './stages';

export interface FleetFilter {
  stage: StageChoice[];
  ownerId: string[];
  serverId: string[];
}

/** Which servers `s` a list or a number is about. Shared, so that the two always agree. */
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

/** `isCovered` in SQL, for a revision aliased `v`. */
export function coveredSince(cutoff: Date): Prisma.Sql {
  return Prisma.sql`coalesce(v."lastCompleteAt" >= ${cutoff}, FALSE)`;
}
