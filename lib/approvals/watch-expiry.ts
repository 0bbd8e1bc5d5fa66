import { after, now } from '@/lib/platform/clock';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { EXPIRY_WARNING } from './expiry-warning';

/** Expiry itself needs no sweep, as whatever serves an approval reads its date. This puts it in the trail, once. */
export async function recordApprovalExpiries(): Promise<void> {
  await doWork(GATEHOUSE, async ({ tx, record }) => {
    const current = { currentOf: { isNot: null } };
    const expiring = await tx.approval.updateManyAndReturn({
      where: { ...current, warnedAt: null, expiresAt: { lte: after(now(), EXPIRY_WARNING) } },
      data: { warnedAt: now() },
    });
    for (const { id, serverId, expiresAt } of expiring) {
      record('approval.expiring', serverId, { approvalId: id, expiresAt: expiresAt.toISOString() });
    }
    const expired = await tx.approval.updateManyAndReturn({
      where: { ...current, expiryRecordedAt: null, expiresAt: { lte: now() } },
      data: { expiryRecordedAt: now() },
    });
    for (const { id, serverId } of expired) record('approval.expired', serverId, { approvalId: id });
  });
}
