import { NO_SETUP, type TestSetup } from '@/lib/audit/model/test-setup';
import type { Tx } from '@/lib/platform/db';
import { pack, unpack } from '@/lib/platform/packed';

export async function readSetup(tx: Tx, revisionId: string): Promise<TestSetup> {
  const stored = await tx.testSetup.findUnique({ where: { revisionId } });
  return stored ? unpack<TestSetup>(stored.body) : NO_SETUP;
}

export async function writeSetup(tx: Tx, revisionId: string, setup: TestSetup): Promise<void> {
  const body = pack(setup);
  const select = { revisionId: true };
  await tx.testSetup.upsert({ where: { revisionId }, create: { revisionId, body }, update: { body }, select });
}
