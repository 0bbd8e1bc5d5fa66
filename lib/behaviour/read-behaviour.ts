import type { Behaviour } from '@/lib/audit/model/behaviour';
import type { Tx } from '@/lib/platform/db';
import { unpack } from '@/lib/platform/packed';

/** What the revision did in its last test that finished. */
export async function readBehaviour(tx: Tx, revisionId: string): Promise<Behaviour | null> {
  const stored = await tx.behaviour.findUnique({ where: { revisionId }, select: { body: true } });
  return stored && unpack<Behaviour>(stored.body);
}
