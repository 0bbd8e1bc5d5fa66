import type { z } from 'zod';
import { authorizeJudge, refuseUnlessAlone } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { lockServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { AppError, found } from '@/lib/platform/errors';
import { settleScan } from '@/lib/supply-chain/import-scan';
import { doWork } from '@/lib/trail/work';
import type { evidenceReviewSchema } from './schemas';
import { removedByRetention } from './store-evidence';

export async function reviewEvidence(
  actor: Actor,
  id: string,
  { status, note }: z.output<typeof evidenceReviewSchema>,
): Promise<void> {
  await doWork(actor, async (work) => {
    const { tx, record } = work;
    const evidence = found(await tx.evidence.findUnique({ where: { id }, omit: { ciphertext: true } }), 'evidence');
    const server = await lockServer(tx, evidence.serverId);
    await authorizeJudge(tx, actor, 'evidence:review', server);
    if (evidence.kind === 'run') throw new AppError('conflict', 'An audit’s own output needs no review.');
    if (status === 'accepted' && evidence.addedById === actor.id) {
      await refuseUnlessAlone(tx, 'You added this evidence');
    }
    const { count } = await tx.evidence.updateMany({
      where: { id, removedAt: null },
      data: { status, reviewNote: note, reviewedById: actor.id, reviewedByName: actor.name, reviewedAt: now() },
    });
    if (count === 0) throw removedByRetention(evidence.removedAt);
    record('evidence.reviewed', evidence.serverId, { evidenceId: id, title: evidence.title, status, note });
    if (status === 'accepted') await settleScan(work, server, id);
  });
}
