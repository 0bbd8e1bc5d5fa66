import type { TaskEvidence, TaskFailure } from '@/lib/audit/model/task-run';
import { SYNTHETIC_RULES } from '@/lib/audit/suites/synthetic/rules';
import { recordLiveResults } from '@/lib/findings/record-live-results';
import { lockServer } from '@/lib/inventory/load-server';
import { isAudited } from '@/lib/inventory/stages';
import type { SyntheticTask } from '@/lib/platform/db';
import type { Work } from '@/lib/trail/work';

export type StoredFailure = TaskFailure & { serverId: string };

export const failuresOf = ({ failures }: Pick<SyntheticTask, 'failures'>): StoredFailure[] => JSON.parse(failures);

/** Makes a server's `synthetic` results and findings match where its tasks stand. */
export async function judgeTasks(work: Work, serverId: string): Promise<void> {
  const server = await lockServer(work.tx, serverId);
  if (!isAudited(server.stage)) return;
  const rows = await work.tx.syntheticTask.findMany({ where: { serverIds: { has: serverId } } });
  const failures = rows.flatMap(failuresOf).filter((failure) => failure.serverId === serverId);
  const passed = rows.filter(({ verdict }) => verdict === 'passed');
  const tested: TaskEvidence['tested'] = [
    ...failures.map(({ kind }) => kind),
    ...passed.flatMap(({ controls, asksModel }) => [
      ...(controls.length > 0 ? ['attack' as const] : []),
      ...(asksModel ? ['model' as const] : []),
    ]),
  ];
  await recordLiveResults(work, server, SYNTHETIC_RULES, { tasks: { failures, tested } });
}
