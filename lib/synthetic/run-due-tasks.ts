import { raiseAlert, resolveAlert } from '@/lib/alerts/raise-alert';
import { failuresIn, isVerdict, type TaskRun } from '@/lib/audit/model/task-run';
import { parseTasks } from '@/lib/audit/synthetic/parse-tasks';
import { runTask, unrun } from '@/lib/audit/synthetic/run-task';
import { type Task, type TaskFile } from '@/lib/audit/synthetic/task-schema';
import { counted } from '@/lib/audit/text/shorten';
import { withSyntheticToken } from '@/lib/gateway/callers/synthetic-identity';
import { runningGatewayUrl } from '@/lib/gateway/enforcement/heartbeat';
import { after, DAY, MINUTE, now } from '@/lib/platform/clock';
import { db, type TaskFile as StoredFile } from '@/lib/platform/db';
import { decrypt } from '@/lib/platform/encryption';
import { isAppError } from '@/lib/platform/errors';
import { rangesOf } from '@/lib/platform/http/own-ranges';
import { takeTurn } from '@/lib/platform/lock';
import { log } from '@/lib/platform/log';
import { underHold } from '@/lib/retention/held';
import { readSettings } from '@/lib/settings/read-settings';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { checkTaskFile } from './check-task-file';
import { decoysAreReady } from './decoys';
import { alertKeyOf, tokenContext } from './edit-task-files';
import { failuresOf, judgeTasks } from './judge-tasks';

const TASK_MS = 10 * MINUTE;
const KEPT_FOR = 30 * DAY;
/** How long a file waits for a decoy's audit, or for a gateway that is starting, before its run is an error. */
const PATIENCE_MS = 2 * MINUTE;

async function runThroughGateway(
  stored: StoredFile,
  file: TaskFile,
  task: Task,
  signal: AbortSignal,
): Promise<TaskRun> {
  const { id, gatewayUrl, tokenCiphertext } = stored;
  if (gatewayUrl) {
    const token = tokenCiphertext && decrypt(tokenCiphertext, tokenContext(id)).toString();
    return runTask(task, file, { url: gatewayUrl, token, allowedRanges: (await readSettings()).allowedRanges }, signal);
  }
  const own = await runningGatewayUrl();
  if (!own) return unrun(task, 'No Gatehouse gateway is running. Start one, or name your own gateway.');
  const allowedRanges = await rangesOf(new URL(own));
  return withSyntheticToken((token) =>
    runTask(task, file, { url: `${own}/mcp/{server}`, token, allowedRanges }, signal),
  );
}

/** False when the file has been edited or removed since, so that this run does not speak for it. */
function recordRun(stored: StoredFile, ids: Map<string, string>, run: TaskRun, startedAt: Date): Promise<boolean> {
  const { id: fileId, version } = stored;
  return doWork(GATEHOUSE, async (work) => {
    const { tx } = work;
    await takeTurn(tx, 'task-files');
    const renewed = await tx.taskFile.updateMany({
      where: { id: fileId, version },
      data: { claimedUntil: after(now(), TASK_MS + MINUTE) },
    });
    if (renewed.count === 0) return false;
    const where = { fileId_name: { fileId, name: run.task } };
    const row = await tx.syntheticTask.findUniqueOrThrow({ where });
    const judged = new Set(run.steps.filter(isVerdict).map(({ name }) => name));
    const failures = [
      // An error never erases an earlier failure.
      ...failuresOf(row).filter(({ step }) => !judged.has(step)),
      ...failuresIn(run, { fileId, gateway: stored.gatewayName ?? 'Gatehouse' }).map((one) => ({
        ...one,
        serverId: ids.get(one.server),
      })),
    ];
    const { status } = run;
    const { id } = await tx.taskRun.create({
      data: { fileId, task: run.task, status, record: JSON.stringify(run), startedAt },
    });
    const verdict = status === 'passed' || status === 'failed' ? { verdict: status, verdictAt: startedAt } : {};
    await tx.syntheticTask.update({ where, data: { lastRunId: id, failures: JSON.stringify(failures), ...verdict } });
    for (const serverId of row.serverIds.toSorted()) await judgeTasks(work, serverId);
    return true;
  });
}

function explain(error: unknown): string {
  if (isAppError(error)) return error.message;
  throw error;
}

/** The servers' ids by name, or else why the names no longer mean the servers that the file's writer chose. */
async function serversNamed(
  { id: fileId, gatewayUrl }: StoredFile,
  file: TaskFile,
): Promise<Map<string, string> | string> {
  const ids = await checkTaskFile(db(), file, gatewayUrl ?? undefined);
  const chosen = (await db().syntheticTask.findMany({ where: { fileId } })).flatMap(({ serverIds }) => serverIds);
  const moved = [...ids].find(([, id]) => !chosen.includes(id));
  return moved ? `The name ${moved[0]} now belongs to another server. Check the tasks, and save them again.` : ids;
}

async function runFile(stored: StoredFile, stop: AbortSignal): Promise<void> {
  const file = parseTasks(stored.text);
  const ids = await serversNamed(stored, file).catch(explain);
  const errors: string[] = [];
  for (const task of file.tasks) {
    const [startedAt, late] = [now(), AbortSignal.timeout(TASK_MS)];
    const run =
      typeof ids === 'string'
        ? unrun(task, ids)
        : await runThroughGateway(stored, file, task, AbortSignal.any([stop, late])).catch((error: unknown) =>
            unrun(task, late.aborted ? `It did not end within ${TASK_MS / MINUTE} minutes.` : explain(error)),
          );
    if (!(await recordRun(stored, typeof ids === 'string' ? new Map() : ids, run, startedAt))) return;
    const wrong = run.steps.find(({ status }) => status === 'error');
    if (wrong) errors.push(`${run.task}: ${wrong.detail}`);
  }
  await doWork(GATEHOUSE, async (work) => {
    await takeTurn(work.tx, 'task-files');
    const key = alertKeyOf(stored.id);
    const stands = (await work.tx.taskFile.count({ where: { id: stored.id, enabled: true } })) > 0;
    if (errors.length === 0 || !stands) return resolveAlert(work, key);
    const title = `${counted(errors.length, 'task')} of ${stored.name} could not test a defence`;
    return raiseAlert(work, { key, title, detail: errors[0], severity: 'medium', path: '/tasks' });
  });
}

/** Runs each file once in an audit interval. Of several workers, the one that claims a file runs it. */
export async function runDueTasks(signal: AbortSignal = new AbortController().signal): Promise<void> {
  const due = () => ({
    enabled: true,
    dueAt: { lte: now() },
    OR: [{ claimedUntil: null }, { claimedUntil: { lt: now() } }],
  });
  const waiting = await db().taskFile.findMany({
    where: due(),
    select: { id: true, dueAt: true, gatewayUrl: true },
    orderBy: { dueAt: 'asc' },
  });
  const ready = waiting.length > 0 && (await decoysAreReady());
  for (const { id, dueAt, gatewayUrl } of waiting) {
    const canRun = ready && (gatewayUrl !== null || (await runningGatewayUrl()) !== null);
    if (signal.aborted || (!canRun && dueAt > after(now(), -PATIENCE_MS))) continue;
    const data = { claimedUntil: after(now(), TASK_MS + MINUTE) };
    const [stored] = await db().taskFile.updateManyAndReturn({ where: { id, ...due() }, data });
    if (!stored) continue;
    await runFile(stored, signal).catch(
      (error: unknown) => signal.aborted || log.error({ err: error }, 'Synthetic tasks did not run'),
    );
    // One that was asked for again meanwhile stays due.
    const next = after(now(), (await readSettings()).auditIntervalMinutes * MINUTE);
    if (!signal.aborted) await db().taskFile.updateMany({ where: { id, dueAt: stored.dueAt }, data: { dueAt: next } });
    await db().taskFile.updateMany({ where: { id }, data: { claimedUntil: null } });
  }
}

export async function forgetOldRuns(): Promise<void> {
  // A run may concern any server.
  if ((await underHold()).any) return;
  await db().taskRun.deleteMany({ where: { startedAt: { lt: after(now(), -KEPT_FOR) } } });
}
