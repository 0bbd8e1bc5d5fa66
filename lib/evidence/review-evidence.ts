import type { z } from 'zod';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { lockServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { AppError, found } from '@/lib/platform/errors';
import { doWork } from '@/lib/trail/work';
import type { evidenceReviewSchema } from './schemas';

export async function reviewEvidence(
  actor: Actor,
  id: string,
  { status, note }: z.output<typeof evidenceReviewSchema>,
): Promise<void> {
  await doWork(actor, async ({ tx, record }) => {
    const evidence = found(await tx.evidence.findUnique({ where: { id }, omit: { ciphertext: true } }), 'evidence');
    await authorizeJudge(tx, actor, 'evidence:review', await lockServer(tx, evidence.serverId));
    if (evidence.kind === 'run') throw new AppError('conflict', 'An audit’s own output needs no review.');
    await tx.evidence.updateMany({
      where: { id },
      data: { status, reviewNote: note, reviewedById: actor.id, reviewedByName: actor.name, reviewedAt: now() },
    });
    record('evidence.reviewed', evidence.serverId, { evidenceId: id, title: evidence.title, status, note });
  });
}
