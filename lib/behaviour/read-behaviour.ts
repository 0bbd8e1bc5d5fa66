import type { Behaviour } from '@/lib/audit/model/behaviour';
import { unpack } from '@/lib/inventory/snapshots';
import type { Tx } from '@/lib/platform/db';

/** What the revision did in its last test that finished. */
export async function readBehaviour(tx: Tx, revisionId: string): Promise<Behaviour | null> {
  const stored = await tx.behaviour.findUnique({ where: { revisionId }, select: { body: true } });
  return stored && unpack<Behaviour>(stored.body);
}
