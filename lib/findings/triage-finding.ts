import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { authorizeJudge } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import type { Finding, Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { doWork } from '@/lib/trail/work';
import { grantException } from './grant-exception';
import { lockFinding } from './lock-finding';
import { moveFinding } from './move-finding';
import type { falsePositiveInputSchema, findingExceptionInputSchema } from './schemas';

async function findingAsRead(tx: Tx, actor: Actor, id: string, evidenceDigest: string): Promise<Finding> {
  const { server, finding } = await lockFinding(tx, id);
  await authorizeJudge(tx, actor, 'findings:triage', server);
  if (finding.evidenceDigest !== evidenceDigest) {
    throw new AppError('conflict', 'This finding’s evidence changed while you were reading. Look at it again.');
  }
  return finding;
}

export async function acceptFinding(
  actor: Actor,
  id: string,
  input: z.output<typeof findingExceptionInputSchema>,
): Promise<void> {
  await doWork(actor, async (work) => {
    const finding = await findingAsRead(work.tx, actor, id, input.evidenceDigest);
    if (finding.severity === 'critical') {
      throw new AppError('conflict', 'A critical finding cannot be accepted. Have it repaired, or suspend the server.');
    }
    await moveFinding(work, finding, 'accept', { note: input.reason });
    await grantException(work, { serverId: finding.serverId, findingId: id, covers: finding.evidenceDigest }, input);
  });
}

export async function markFalsePositive(
  actor: Actor,
  id: string,
  input: z.output<typeof falsePositiveInputSchema>,
): Promise<void> {
  await doWork(actor, async (work) => {
    const finding = await findingAsRead(work.tx, actor, id, input.evidenceDigest);
    await moveFinding(work, finding, 'dismiss', { note: input.reason });
  });
}

/** Needs no independence: it can only make the server look worse. */
export async function reopenFinding(actor: Actor, id: string, reason: string): Promise<void> {
  authorize(actor, 'findings:triage');
  await doWork(actor, async (work) => {
    const { finding } = await lockFinding(work.tx, id);
    await moveFinding(work, finding, 'lapse', { note: reason, exceptionEnd: 'revoked' });
  });
}
