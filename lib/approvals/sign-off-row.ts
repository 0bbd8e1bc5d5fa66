import type { z } from 'zod';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { lockServer, requireActive, revisionOf } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { ROWS } from '@/lib/policy/rows';
import { doWork } from '@/lib/trail/work';
import { assess, requireBasis } from './assess';
import type { signOffInputSchema } from './schemas';
import { answersDigest } from './table/conditions';

export async function signOffRow(
  actor: Actor,
  serverId: string,
  input: z.output<typeof signOffInputSchema>,
): Promise<void> {
  const { row, note } = input;
  if (!ROWS[row].signOff) throw new AppError('invalid', `"${ROWS[row].title}" is not met by a sign-off.`);
  await doWork(actor, async ({ tx, record }) => {
    const server = await lockServer(tx, serverId);
    await authorizeJudge(tx, actor, 'stages:decide', server);
    requireActive(server);
    const assessment = await assess(tx, server, revisionOf(server, input.revision), input.stage);
    requireBasis(assessment, input.basis);
    const { facts } = assessment;
    if (!facts.snapshot) throw new AppError('conflict', 'There is nothing to review yet. Get an audit through first.');

    const snapshotDigest = facts.snapshot.digest;
    await tx.signOff.create({
      data: {
        serverId,
        row,
        snapshotDigest,
        note,
        answersDigest: answersDigest(row, facts),
        reviewerId: actor.id,
        reviewerName: actor.name,
        createdAt: now(),
      },
    });
    record('row.signed-off', serverId, { row, snapshotDigest, note });
  });
}
