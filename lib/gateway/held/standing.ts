import { refusal, type Actor } from '@/lib/access/permissions';
import { now } from '@/lib/platform/clock';
import type { HeldCall, Prisma, Tx } from '@/lib/platform/db';
import { readSettings } from '@/lib/settings/read-settings';
import { heldFactsSchema, isOpen, type HeldFacts, type HeldStatus } from './schemas';

/** Expiry is never written, so it needs no chore to take effect. */
export function statusOf(held: HeldCall): HeldStatus {
  const status = held.status as HeldStatus;
  return isOpen(status) && held.expiresAt <= now() ? 'expired' : status;
}

export function withStatus(status: HeldStatus): Prisma.HeldCallWhereInput {
  if (status === 'expired') return { status: { in: ['waiting', 'approved'] }, expiresAt: { lte: now() } };
  return isOpen(status) ? { status, expiresAt: { gt: now() } } : { status };
}

export function factsOf(held: HeldCall): HeldFacts {
  return heldFactsSchema.parse(JSON.parse(held.facts));
}

/** Why the actor may not approve it, or null. Declining needs no independence, since it lets nothing through. */
export async function approverRefusal(tx: Tx, actor: Actor, held: HeldCall): Promise<string | null> {
  const refused = refusal(actor, 'held-calls:decide');
  if (refused || held.personId !== actor.id || (await readSettings(tx)).teamOfOne) return refused;
  const whose = factsOf(held).identity.kind === 'person' ? 'This is your own call' : 'You own the calling workload';
  return `${whose}, so another reviewer must approve it. An admin who works alone can turn on team-of-one mode in Settings.`;
}
