import { after, MINUTE, now } from '@/lib/platform/clock';
import type { Prisma } from '@/lib/platform/db';
import { oneOf } from '@/lib/platform/paging';
import type { InstallationSettings } from '@/lib/settings/schemas';
import type { Stage } from './stages';

export interface FleetFilter {
  stage: Stage[];
  ownerId: string[];
  serverId: string[];
}

/** Which servers a list or a number is about. Shared, so that the two always agree. */
export function fleetWhere({ stage, ownerId, serverId }: FleetFilter): Prisma.ServerWhereInput {
  return {
    id: oneOf(serverId),
    stage: oneOf(stage),
    ...(ownerId.length > 0 && {
      OR: [{ ownerId: { in: ownerId } }, ...(ownerId.includes('none') ? [{ ownerId: null }] : [])],
    }),
  };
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
