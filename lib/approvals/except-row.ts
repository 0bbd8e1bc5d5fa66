import type { z } from 'zod';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { grantException } from '@/lib/findings/grant-exception';
import type { rowExceptionInputSchema } from '@/lib/findings/schemas';
import { lockServer, requireActive, revisionsOf } from '@/lib/inventory/load-server';
import { AppError } from '@/lib/platform/errors';
import { ROWS } from '@/lib/policy/rows';
import { doWork } from '@/lib/trail/work';

export async function exceptRow(
  actor: Actor,
  serverId: string,
  input: z.output<typeof rowExceptionInputSchema>,
): Promise<void> {
  const { row, snapshotDigest } = input;
  if (ROWS[row].fixed) throw new AppError('invalid', `"${ROWS[row].title}" must be met; no exception can stand in.`);
  if (row === 'high-findings') throw new AppError('invalid', 'Grant the exception on each high finding instead.');
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    await authorizeJudge(work.tx, actor, 'findings:triage', server);
    requireActive(server);
    if (!revisionsOf(server).some(({ snapshot }) => snapshot?.digest === snapshotDigest)) {
      throw new AppError('conflict', 'The server changed while you were reading. Look at it again.');
    }
    await grantException(work, { serverId, row, covers: snapshotDigest }, input);
  });
}
