import { now } from '@/lib/platform/clock';
import type { Finding, Prisma } from '@/lib/platform/db';
import type { Work } from '@/lib/trail/work';
import { isOpen, type Resolution } from './lifecycle';
import { moveFinding } from './move-finding';

const NOTES: Record<Resolution, string> = {
  repaired: 'Repaired.',
  're-approved': 'Closed by an approval.',
  'rule-changed': 'The rule changed, and no longer reports it.',
  'context-changed': 'Its neighbours changed, or a reviewer corrected a tool.',
  retired: 'Its server or revision is no longer used.',
};

/** Only the repair of an open finding on a live revision counts towards MTTR. */
export async function closeFinding(
  work: Work,
  finding: Finding,
  resolution: Resolution,
  wasLive: boolean,
): Promise<void> {
  const resolvedAt = now();
  await moveFinding(work, finding, 'resolve', { note: NOTES[resolution], data: { resolvedAt, resolution } });
  if (resolution === 'repaired' && wasLive && isOpen(finding.status)) {
    const { id: findingId, serverId, suite, severity, openedAt } = finding;
    const server = await work.tx.server.findUniqueOrThrow({ where: { id: serverId } });
    // A repair during a suspension belongs to the stage that the finding took the server out of.
    const standing = { stage: server.suspendedFrom ?? server.stage, ownerId: server.ownerId };
    await work.tx.repair.create({
      data: { findingId, serverId, suite, severity, ...standing, openedAt, repairedAt: resolvedAt },
    });
  }
}

export async function closeFindings(
  work: Work,
  where: Prisma.FindingWhereInput,
  resolution: Exclude<Resolution, 'repaired'>,
): Promise<void> {
  for (const finding of await work.tx.finding.findMany({ where: { ...where, status: { not: 'resolved' } } })) {
    await closeFinding(work, finding, resolution, false);
  }
}
