import { resultOf } from '@/lib/audit/evaluate/result-of';
import { decode } from '@/lib/audit/import/document/decode';
import type { RuleResult } from '@/lib/audit/model/rule';
import { failuresIn, isVerdict, type TaskRun } from '@/lib/audit/model/task-run';
import { SYNTHETIC_RULES } from '@/lib/audit/suites/synthetic/rules';
import { gatewayUrlRefusal } from '@/lib/audit/synthetic/gateway-url';
import { parseTasks } from '@/lib/audit/synthetic/parse-tasks';
import { runTask } from '@/lib/audit/synthetic/run-task';
import { MAX_TASK_FILE } from '@/lib/audit/synthetic/task-schema';
import { AppError } from '@/lib/platform/errors';
import { tell } from '../io/output';
import { readInput } from '../io/read-input';
import { EVERY_RANGE } from './collect-options';

export type PolicyTests = (signal: AbortSignal) => Promise<RuleResult[]>;

/** Reads the flags and the file now, so that a slip shows before the audit, and returns what runs the tasks. */
export async function readPolicyTests(
  { tasks, gateway: url }: { tasks?: string; gateway?: string },
  servers: number,
): Promise<PolicyTests> {
  if (tasks === undefined || url === undefined)
    throw new AppError('invalid', 'Give both --tasks FILE and --gateway URL.');
  const refusal = servers > 1 ? '--tasks reports on one server. Audit the targets one by one.' : gatewayUrlRefusal(url);
  if (refusal) throw new AppError('invalid', refusal);
  const token = process.env.GATEHOUSE_GATEWAY_TOKEN?.trim() || null;
  if (token && /[^!-~]/.test(token)) throw new AppError('invalid', 'GATEHOUSE_GATEWAY_TOKEN must be the token alone.');
  const file = await readInput(tasks, tasks, 4 * MAX_TASK_FILE, (bytes) => parseTasks(decode(bytes)));

  return async (signal) => {
    const runs: TaskRun[] = [];
    for (const task of file.tasks) {
      const run = await runTask(task, file, { url, token, allowedRanges: EVERY_RANGE }, signal);
      tell(`Task ${run.task}: ${run.status.replace('-', ' ')}`);
      runs.push(run);
    }
    const errors = runs.flatMap(({ task, steps }) =>
      steps.filter(({ status }) => status === 'error').map(({ name, detail }) => `${task}, “${name}”: ${detail}`),
    );
    const evidence = {
      failures: runs.flatMap((run) => failuresIn(run, { fileId: '', gateway: new URL(url).host })),
      tested: runs.flatMap(({ steps }) => steps.filter(isVerdict).map(({ kind }) => kind)),
      gap: errors.slice(0, 3).join(' ') || undefined,
    };
    return SYNTHETIC_RULES.map((rule) => resultOf(rule, { tasks: evidence }));
  };
}
