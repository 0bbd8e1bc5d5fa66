import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { resolveAlert } from '@/lib/alerts/raise-alert';
import { subjectOf } from '@/lib/audit/model/task-run';
import { controlOf, isAttack, isModelStep, serversOf, type TaskFile } from '@/lib/audit/synthetic/task-schema';
import { closeFindings } from '@/lib/findings/close-findings';
import { setSyntheticPasses } from '@/lib/gateway/callers/synthetic-identity';
import { lockServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { db, type SyntheticTask, type TaskFile as StoredFile } from '@/lib/platform/db';
import { encrypt } from '@/lib/platform/encryption';
import { AppError, fieldError, found } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { takeTurn } from '@/lib/platform/lock';
import { doWork, type Work } from '@/lib/trail/work';
import { checkTaskFile, parseTaskText } from './check-task-file';
import { failuresOf, judgeTasks, type StoredFailure } from './judge-tasks';
import type { taskFileInputSchema } from './schemas';

type Input = z.output<typeof taskFileInputSchema> & { version?: number };

export const alertKeyOf = (id: string): string => `task-errors:${id}`;
export const tokenContext = (id: string): string => `task-file:${id}`;

/** A token goes only to the origin that it was entered for. */
function tokenOf(id: string, { gateway, token }: Input, before: StoredFile | null): StoredFile['tokenCiphertext'] {
  if (!gateway || token === '') return null;
  if (token) return encrypt(token, tokenContext(id));
  if (!before?.tokenCiphertext || new URL(before.gatewayUrl ?? '').origin === new URL(gateway.url).origin) {
    return before?.tokenCiphertext ?? null;
  }
  throw fieldError('token', 'The gateway’s origin has changed, so enter its token again.');
}

/** An edit repairs nothing: a failure stays while its step does, and a changed task's verdict no longer counts. */
function rowsOf(
  fileId: string,
  file: TaskFile,
  ids: Map<string, string>,
  via: unknown,
  earlier: SyntheticTask[],
): SyntheticTask[] {
  return file.tasks.map((task, position) => {
    const { name, title = name, steps } = task;
    const before = earlier.find((one) => one.name === name);
    const digest = digestOf([steps, file.blocked_when, file.servers, via]);
    const stands = ({ step, serverId }: StoredFailure): boolean =>
      steps.some((one) => one.name === step && ids.get(one.server) === serverId && (isAttack(one) || isModelStep(one)));
    const same = before?.digest === digest ? before : undefined;
    return {
      ...{ fileId, name, title, position, digest, lastRunId: same?.lastRunId ?? null },
      ...{ verdict: same?.verdict ?? null, verdictAt: same?.verdictAt ?? null },
      serverIds: serversOf([task]).flatMap((server) => ids.get(server) ?? []),
      controls: [...new Set(steps.filter(isAttack).map((step) => controlOf(step) ?? 'any'))],
      asksModel: steps.some(isModelStep),
      failures: JSON.stringify(before ? failuresOf(before).filter(stands) : []),
    };
  });
}

async function replaceTasks(
  work: Work,
  fileId: string,
  earlier: SyntheticTask[],
  rows: SyntheticTask[],
): Promise<void> {
  const { tx } = work;
  await tx.syntheticTask.deleteMany({ where: { fileId } });
  await tx.syntheticTask.createMany({ data: rows });
  const kept = new Set(rows.flatMap(failuresOf).map(subjectOf));
  const dropped = earlier
    .flatMap(failuresOf)
    .map(subjectOf)
    .filter((subject) => !kept.has(subject));
  for (const serverId of [...new Set(earlier.flatMap(({ serverIds }) => serverIds))].sort()) {
    await lockServer(tx, serverId);
    await closeFindings(work, { serverId, suite: 'synthetic', subject: { in: dropped } }, 'rule-changed');
    await judgeTasks(work, serverId);
  }
}

/** Returns its id. The caller holds the turn on task files. */
export async function storeTaskFile(
  work: Work,
  before: (StoredFile & { tasks: SyntheticTask[] }) | null,
  input: Input,
): Promise<string> {
  const { tx } = work;
  const { name, text, enabled, gateway } = input;
  const id = before?.id ?? randomUUID();
  if ((await tx.taskFile.count({ where: { name, id: { not: id } } })) > 0) {
    throw fieldError('name', 'Another task file has that name.', 'conflict');
  }
  const file = parseTaskText(text);
  const ids = await checkTaskFile(tx, file, gateway?.url);
  const data = {
    ...{ name, text, enabled, gatewayName: gateway?.name ?? null, gatewayUrl: gateway?.url ?? null },
    ...{ tokenCiphertext: tokenOf(id, input, before), version: (before?.version ?? 0) + 1 },
    ...{ authorName: work.author.name, savedAt: now(), dueAt: now() },
  };
  await tx.taskFile.upsert({ where: { id }, create: { id, ...data }, update: data });
  await replaceTasks(work, id, before?.tasks ?? [], rowsOf(id, file, ids, gateway, before?.tasks ?? []));
  await setSyntheticPasses(tx, id, enabled && !gateway ? [...ids.values()] : []);
  if (!enabled) await resolveAlert(work, alertKeyOf(id));
  work.record('task-file.saved', null, { name, version: data.version, enabled, gateway: gateway?.name ?? null, text });
  return id;
}

async function lockFile({ tx }: Work, id: string): Promise<StoredFile & { tasks: SyntheticTask[] }> {
  await takeTurn(tx, 'task-files');
  return found(await tx.taskFile.findUnique({ where: { id }, include: { tasks: true } }), 'task file');
}

export function addTaskFile(actor: Actor, input: Input): Promise<string> {
  authorize(actor, 'tasks:edit');
  return doWork(actor, async (work) => {
    await takeTurn(work.tx, 'task-files');
    return storeTaskFile(work, null, input);
  });
}

export function changeTaskFile(actor: Actor, id: string, input: Input): Promise<string> {
  authorize(actor, 'tasks:edit');
  return doWork(actor, async (work) => {
    const before = await lockFile(work, id);
    if (before.version !== input.version) {
      throw new AppError(
        'conflict',
        `${before.authorName} has saved it since. Copy your text, reload, and save again.`,
      );
    }
    return storeTaskFile(work, before, input);
  });
}

export function removeTaskFile(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'tasks:edit');
  return doWork(actor, async (work) => {
    const { name, tasks } = await lockFile(work, id);
    await replaceTasks(work, id, tasks, []);
    await setSyntheticPasses(work.tx, id, []);
    await work.tx.taskFile.delete({ where: { id } });
    await resolveAlert(work, alertKeyOf(id));
    work.record('task-file.removed', null, { name });
  });
}

export async function requestTaskRun(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'tasks:run');
  const { enabled } = found(await db().taskFile.findUnique({ where: { id } }), 'task file');
  if (!enabled) throw new AppError('conflict', 'These tasks are turned off. Turn them on first.');
  await db().taskFile.updateMany({ where: { id }, data: { dueAt: now() } });
}
