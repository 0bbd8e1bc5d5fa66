import type { z } from 'zod';
import { isoOrNull } from '@/lib/platform/clock';
import { db, type Prisma } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { UNFINISHED, type Check, type runQuerySchema, type RunStatus, type RunView, type Trigger } from './schemas';

const include = { resultSet: true, revision: { select: { id: true, number: true } } } as const;

function runView(run: Prisma.RunGetPayload<{ include: typeof include }>): RunView {
  const { id, revision, step, problem, problemCode, snapshotDigest } = run;
  return {
    ...{ id, revision, step, problem, problemCode, snapshotDigest },
    trigger: run.trigger as Trigger,
    status: run.status as RunStatus,
    checks: ((run.resultSet?.checks ?? []) as Check[]).map((check) => ({
      ...check,
      reason: check.reason ?? (check.outcome === 'skipped' ? problem : null),
    })),
    createdAt: run.createdAt.toISOString(),
    startedAt: isoOrNull(run.startedAt),
    finishedAt: isoOrNull(run.finishedAt),
  };
}

export async function getRun(id: string): Promise<RunView> {
  return runView(found(await db().run.findUnique({ where: { id }, include }), 'run'));
}

export async function listRuns(serverId: string, query: z.output<typeof runQuerySchema>): Promise<Page<RunView>> {
  found(await db().server.findUnique({ where: { id: serverId }, select: { id: true } }), 'server');
  const where = { revision: { serverId, id: query.revisionId } };
  const [runs, total] = await Promise.all([
    db().run.findMany({ where, include, orderBy: [{ createdAt: 'desc' }, { id: 'desc' }], ...pageArgs(query) }),
    db().run.count({ where }),
  ]);
  return toPage(runs, total, query, runView);
}

/** The active run is read first: one that ends in between then shows as both, never as neither. */
export async function latestRuns(revisionId: string): Promise<{ activeRun: RunView | null; lastRun: RunView | null }> {
  const active = await db().run.findFirst({
    where: { revisionId, status: { in: UNFINISHED } },
    include,
    orderBy: { status: 'desc' },
  });
  const last = await db().run.findFirst({
    where: { revisionId, status: { in: ['complete', 'incomplete'] } },
    include,
    orderBy: { fence: 'desc' },
  });
  return { activeRun: active && runView(active), lastRun: last && runView(last) };
}
