import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { serverRefs } from '@/lib/inventory/server-refs';
import { isoOrNull, now } from '@/lib/platform/clock';
import { db, type LegalHold } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { toPage, type Page, type PageQuery } from '@/lib/platform/paging';
import { doWork } from '@/lib/trail/work';
import type { HoldView, newHoldSchema } from './schemas';

async function viewerOf(holds: LegalHold[]): Promise<(hold: LegalHold) => HoldView> {
  const serverOf = await serverRefs(holds);
  return ({ serverId, placedAt, releasedAt, ...hold }) => ({
    ...{ ...hold, placedAt: placedAt.toISOString(), releasedAt: isoOrNull(releasedAt) },
    server: serverOf(serverId),
  });
}

/** Those in force come first. */
export async function listHolds(query: PageQuery): Promise<Page<HoldView>> {
  const holds = await db().legalHold.findMany({
    orderBy: [{ releasedAt: { sort: 'desc', nulls: 'first' } }, { id: 'desc' }],
  });
  const first = holds.findIndex(({ id }) => id === query.cursor);
  const rest = holds.slice(Math.max(first, 0));
  return toPage(rest, holds.length, query, await viewerOf(rest.slice(0, query.limit)));
}

export async function placeHold(actor: Actor, { serverId, reason }: z.output<typeof newHoldSchema>): Promise<HoldView> {
  authorize(actor, 'settings:manage');
  const hold = await doWork(actor, async ({ tx, record }) => {
    // Waits for the batch in hand, so nothing is removed once this has answered.
    await takeTurn(tx, 'retention');
    if (serverId) found(await tx.server.findUnique({ where: { id: serverId }, select: { id: true } }), 'server');
    const placed = await tx.legalHold.create({ data: { serverId, reason, placedByName: actor.name, placedAt: now() } });
    record('hold.placed', serverId, { holdId: placed.id, reason });
    return placed;
  });
  return (await viewerOf([hold]))(hold);
}

export async function releaseHold(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'settings:manage');
  await doWork(actor, async ({ tx, record }) => {
    const { serverId } = found(await tx.legalHold.findUnique({ where: { id } }), 'legal hold');
    const { count } = await tx.legalHold.updateMany({
      where: { id, releasedAt: null },
      data: { releasedAt: now(), releasedByName: actor.name, releaseReason: reason },
    });
    if (count === 0) throw new AppError('conflict', 'This hold has been released already.');
    record('hold.released', serverId, { holdId: id, reason });
  });
}
