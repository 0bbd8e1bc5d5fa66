import { isoOrNull } from '@/lib/platform/clock';
import { db, Prisma, type StreamCursor } from '@/lib/platform/db';
import { MAX_COUNTED, type ChosenSource, type StreamKind, type StreamView } from './schemas';

async function lagOf({ source, seq }: StreamCursor): Promise<StreamView['sources'][number]> {
  const table = Prisma.raw(source === 'trail' ? '"TrailEvent"' : '"CallEvent"');
  const [{ waiting, oldest }] = await db().$queryRaw<[{ waiting: number; oldest: Date | null }]>`
    SELECT count(*)::int AS waiting, min(at) AS oldest
    FROM (SELECT at FROM ${table} WHERE seq > ${seq} ORDER BY seq LIMIT ${MAX_COUNTED}) AS rest`;
  return { source: source as ChosenSource, waiting, oldestWaitingAt: isoOrNull(oldest) };
}

export async function listStreams(only?: string): Promise<StreamView[]> {
  const rows = await db().stream.findMany({
    where: { id: only },
    include: { cursors: { where: { source: { not: 'checkpoints' } }, orderBy: { source: 'desc' } } },
    orderBy: { name: 'asc' },
  });
  return Promise.all(
    rows.map(async ({ id, name, kind, target, enabled, problem, rejected, failingSince, deliveredAt, cursors }) => ({
      ...{ id, name, target, enabled, problem, rejected, kind: kind as StreamKind },
      ...{ failingSince: isoOrNull(failingSince), deliveredAt: isoOrNull(deliveredAt) },
      sources: await Promise.all(cursors.map(lagOf)),
    })),
  );
}
