import { after, DAY, HOUR, now } from '@/lib/platform/clock';
import { db, type Tx, type Workload } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { mintToken } from './mint-token';

/** Its id, its name in the call log, and its tenant until an admin sets another. */
export const SYNTHETIC_NAME = 'gatehouse-synthetic';

let held: { id: string; token: string } | undefined;

/** Made on first use. */
export async function syntheticIdentity(tx: Tx = db()): Promise<Workload> {
  const id = SYNTHETIC_NAME;
  const description = 'Runs the synthetic tasks. Its calls are left out of usage.';
  await tx.workload.createMany({
    data: { id, name: id, tenant: id, description, synthetic: true, createdAt: now() },
    skipDuplicates: true,
  });
  return tx.workload.findUniqueOrThrow({ where: { id } });
}

/** A token that is good for an hour at least. Each worker makes its own and keeps it in memory only. */
export async function syntheticToken(): Promise<string> {
  const { id: workloadId, disabledAt } = await syntheticIdentity();
  if (disabledAt) throw new AppError('conflict', 'The synthetic identity is disabled. Enable it under Workloads.');
  const lasting = { expiresAt: { gt: after(now(), HOUR) } };
  if (held && (await db().gatewayToken.count({ where: { id: held.id, ...lasting } })) > 0) return held.token;

  await db().gatewayToken.deleteMany({ where: { workloadId, expiresAt: { lte: now() } } });
  const { row, token } = await mintToken(db(), { workloadId }, 'A worker', DAY);
  held = { id: row.id, token };
  return token;
}

/**
 * Names the servers whose audience the synthetic identity joins for one task. Call it in the transaction in which a
 * reviewer saves the task, and with no servers when the task is turned off or deleted.
 */
export async function setSyntheticPasses(tx: Tx, taskId: string, serverIds: string[]): Promise<void> {
  await tx.syntheticPass.deleteMany({ where: { taskId } });
  await tx.syntheticPass.createMany({
    data: serverIds.map((serverId) => ({ taskId, serverId })),
    skipDuplicates: true,
  });
}
