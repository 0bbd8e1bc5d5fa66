import { OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { lockServer } from '@/lib/inventory/load-server';
import { DEPLOYED_STAGES } from '@/lib/inventory/stages';
import { after, MINUTE, now } from '@/lib/platform/clock';
import type { Finding, Tx } from '@/lib/platform/db';
import { takeTurn } from '@/lib/platform/lock';
import { currentPolicy } from '@/lib/policy/current-policy';
import { readSettings } from '@/lib/settings/read-settings';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { suspend } from './suspend-server';

function oldestCertainCritical(tx: Tx, serverId?: string): Promise<Pick<Finding, 'serverId' | 'rule'> | null> {
  return tx.finding.findFirst({
    where: {
      ...{ serverId, severity: 'critical', confidence: 'certain', status: { in: OPEN_STATUSES } },
      revision: { liveOf: { stage: { in: [...DEPLOYED_STAGES] } } },
    },
    select: { serverId: true, rule: true },
    orderBy: { openedAt: 'asc' },
  });
}

/** The cap holds for an audit interval, so that one bad rule cannot take a fleet down at once. */
function suspendNext(cap: number): Promise<boolean> {
  return doWork(GATEHOUSE, async (work) => {
    const { tx } = work;
    await takeTurn(tx, 'auto-suspend');
    const since = after(now(), -(await readSettings(tx)).auditIntervalMinutes * MINUTE);
    const where = { type: 'server.suspended', actorId: null, at: { gt: since } };
    const first = (await tx.trailEvent.count({ where })) < cap && (await oldestCertainCritical(tx));
    if (!first) return false;
    const server = await lockServer(tx, first.serverId);
    // It may have been triaged while this waited for the lock.
    const cause = await oldestCertainCritical(tx, server.id);
    if (cause) await suspend(work, server, `Policy suspends a server on a certain, critical finding: ${cause.rule}.`);
    return true;
  });
}

export async function autoSuspend(): Promise<void> {
  const { enabled, perSweep } = (await currentPolicy()).policy.autoSuspend;
  if (enabled) while (await suspendNext(perSweep));
}
