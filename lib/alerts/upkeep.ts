import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { after, DAY, now } from '@/lib/platform/clock';
import { db, transaction } from '@/lib/platform/db';
import { underHold } from '@/lib/retention/held';
import { lockAlertsOf } from './follow-events';
import { ALERTING_FINDINGS, syncFindingAlerts } from './sources/findings';

const KEPT_FOR = 30 * DAY;

/** Alerts on findings that no event announced, such as those from before an upgrade. */
export async function catchUpOnFindings(): Promise<void> {
  const servers = await db().server.findMany({
    where: {
      stage: { in: AUDITED_STAGES.filter((stage) => stage !== 'intake') },
      findings: { some: ALERTING_FINDINGS },
    },
    select: { id: true },
  });
  for (const { id } of servers) {
    await transaction(async (tx) => {
      await lockAlertsOf(tx, id);
      await syncFindingAlerts(tx, id);
    });
  }
}

/** Those of an alert that still fires stay, as they say which channels have been told. */
export async function forgetOldDeliveries(): Promise<void> {
  if ((await underHold()).any) return;
  await db().$executeRaw`
    DELETE FROM "AlertDelivery" d WHERE d.status <> 'pending' AND d."finishedAt" < ${after(now(), -KEPT_FOR)}
      AND NOT EXISTS (SELECT 1 FROM "FiringAlert" f WHERE f.key = d.key)`;
}
