import { randomUUID } from 'node:crypto';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { db, type Prisma, type Registry, type Tx } from '@/lib/platform/db';

/** A reader renews its claim while it lives, so a crashed one is replaced this soon. */
export const CLAIM_MS = MINUTE;

export type Claimed = Registry & { claim: string };

export const UNCLAIMED = { claim: null, claimedUntil: null };

/** One statement, so that of any number who ask at once, one gets the registry. */
export async function claimRegistry(where: Prisma.RegistryWhereInput & { id: string }): Promise<Claimed | null> {
  const [claimed] = await db().registry.updateManyAndReturn({
    where: { AND: [where, { OR: [{ claimedUntil: null }, { claimedUntil: { lte: now() } }] }] },
    data: { claim: randomUUID(), claimedUntil: after(now(), CLAIM_MS) },
  });
  return (claimed as Claimed | undefined) ?? null;
}

/** False once the registry has been changed, removed or taken over. In a transaction, none of that can follow. */
export async function renewClaim(tx: Tx, { id, claim }: Claimed): Promise<boolean> {
  const data = { claimedUntil: after(now(), CLAIM_MS) };
  return (await tx.registry.updateMany({ where: { id, claim }, data })).count > 0;
}

export async function releaseClaim({ id, claim }: Claimed): Promise<void> {
  await db().registry.updateMany({ where: { id, claim }, data: UNCLAIMED });
}
