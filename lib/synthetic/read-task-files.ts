import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { now } from '@/lib/platform/clock';
import { db, type TaskRun } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { pageArgs, toPage, type Page } from '@/lib/platform/paging';
import type { TaskFileView, taskRunQuerySchema, TaskRunView } from './schemas';

function runView({ id, record, startedAt }: TaskRun): TaskRunView {
  return { ...JSON.parse(record), id, startedAt: startedAt.toISOString() };
}

export async function listTaskFiles(actor: Actor, id?: string): Promise<{ items: TaskFileView[] }> {
  authorize(actor, 'tasks:read');
  const files = await db().taskFile.findMany({
    where: { id },
    include: { tasks: { orderBy: { position: 'asc' } } },
    orderBy: { name: 'asc' },
  });
  const lastIds = files.flatMap(({ tasks }) => tasks.flatMap(({ lastRunId }) => lastRunId ?? []));
  const runs = new Map(
    (await db().taskRun.findMany({ where: { id: { in: lastIds } } })).map((run) => [run.id, runView(run)]),
  );
  const items = files.map(({ id, name, text, enabled, version, authorName, gatewayName, gatewayUrl, ...file }) => ({
    ...{ id, name, text, enabled, version, authorName, hasToken: file.tokenCiphertext !== null },
    gateway: gatewayName && gatewayUrl ? { name: gatewayName, url: gatewayUrl } : null,
    savedAt: file.savedAt.toISOString(),
    dueAt: file.dueAt.toISOString(),
    running: enabled && file.dueAt <= now(),
    tasks: file.tasks.map(({ name, title, controls, lastRunId }) => ({
      name,
      title,
      controls,
      lastRun: runs.get(lastRunId ?? '') ?? null,
    })),
  }));
  return { items };
}

export async function getTaskFile(actor: Actor, id: string): Promise<TaskFileView> {
  return found((await listTaskFiles(actor, id)).items[0], 'task file');
}

export async function listTaskRuns(
  actor: Actor,
  fileId: string,
  query: z.output<typeof taskRunQuerySchema>,
): Promise<Page<TaskRunView>> {
  authorize(actor, 'tasks:read');
  found(await db().taskFile.findUnique({ where: { id: fileId }, select: { id: true } }), 'task file');
  const where = { fileId, task: query.task };
  const [rows, total] = await Promise.all([
    db().taskRun.findMany({ where, orderBy: { id: 'desc' }, ...pageArgs(query) }),
    db().taskRun.count({ where }),
  ]);
  return toPage(rows, total, query, runView);
}
