import { HOUR, now } from '@/lib/platform/clock';
import { db, type Tx, type Workload } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { mintToken } from './mint-token';

/** Its id, its name in the call log, and its tenant until an admin sets another. */
export const SYNTHETIC_NAME = 'gatehouse-synthetic';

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

/** Each run has a token of its own, and so limits and reads of its own. */
export async function withSyntheticToken<Result>(use: (token: string) => Promise<Result>): Promise<Result> {
  const { id: workloadId, disabledAt } = await syntheticIdentity();
  if (disabledAt) throw new AppError('conflict', 'The synthetic identity is disabled. Enable it under Workloads.');
  const { row, token } = await mintToken(db(), { workloadId }, 'A task’s run', HOUR);
  try {
    return await use(token);
  } finally {
    await db().gatewayToken.deleteMany({ where: { workloadId, OR: [{ id: row.id }, { expiresAt: { lte: now() } }] } });
  }
}

/**
 * Names the servers whose audience the synthetic identity joins for one file of tasks. Call it in the transaction in
 * which a reviewer saves the file, and with no servers when it is turned off or deleted.
 */
export async function setSyntheticPasses(tx: Tx, taskId: string, serverIds: string[]): Promise<void> {
  await tx.syntheticPass.deleteMany({ where: { taskId } });
  await tx.syntheticPass.createMany({
    data: serverIds.map((serverId) => ({ taskId, serverId })),
    skipDuplicates: true,
  });
}
