import type { PortalBaseline, PortalException } from '@/lib/audit/gate/schemas';
import type { Severity } from '@/lib/audit/model/severity';
import { toReported } from '@/lib/audit/report/reported-snapshot';
import { approvedFootprint } from '@/lib/behaviour/approved-footprint';
import { loadServer } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { readTraits } from './stored';

async function decisionsOn(revisionId: string): Promise<PortalException[]> {
  const findings = await db().finding.findMany({
    where: { revisionId, status: { in: ['accepted', 'false-positive'] } },
    omit: { evidence: true },
    include: {
      exceptions: {
        where: { endedAt: null, expiresAt: { gt: now() } },
        include: { owner: { select: { name: true } } },
      },
      notes: { where: { kind: 'false-positive' }, orderBy: { id: 'desc' }, take: 1 },
    },
    orderBy: [{ rule: 'asc' }, { subject: 'asc' }],
  });
  return findings.flatMap(({ rule, subject, severity, evidenceDigest, status, exceptions, notes: [note] }) => {
    const about = { rule, subject, evidenceDigest, severity: severity as Severity };
    if (status === 'false-positive') {
      const owner = note?.authorName ?? 'A reviewer';
      return [{ ...about, kind: 'false-positive', owner, reason: note?.text ?? '', expiresAt: null }];
    }
    return exceptions.map(({ owner, reason, expiresAt }): PortalException => ({
      ...{ ...about, kind: 'exception', reason },
      owner: owner.name,
      expiresAt: expiresAt.toISOString(),
    }));
  });
}

/** What a CI run compares a server with. */
export async function getBaseline(id: string): Promise<PortalBaseline> {
  const { name, stage, approval, live } = await loadServer(db(), id);
  if (!approval)
    throw new AppError('conflict', `${name} has no approval to compare with. Have a stage approved first.`);
  const { expiresAt } = approval;
  return {
    server: { id, name, stage },
    approval: {
      id: approval.id,
      stage: approval.stage,
      expiresAt: expiresAt.toISOString(),
      expired: expiresAt <= now(),
    },
    target: approval.revision.target,
    snapshot: toReported(await readSnapshot(db(), approval.snapshotId)),
    footprint: approvedFootprint(approval) ?? null,
    traits: (await readTraits(db(), approval)) ?? null,
    declaredPrograms: live.programs,
    exceptions: await decisionsOn(approval.revisionId),
  };
}
