import type { Prisma, Tx } from '@/lib/platform/db';

/** The keys of the Setting table. They are stored, so they never change. */
type Key =
  | 'demo'
  | 'group-mappings'
  | 'rotated-to-key'
  | 'retention'
  | 'installation'
  | 'portal-address'
  | 'scheduler-heartbeat';

export async function readValue<Value>(tx: Tx, key: Key): Promise<Value | null> {
  return ((await tx.setting.findUnique({ where: { key } }))?.value as Value | undefined) ?? null;
}

export async function writeValue(tx: Tx, key: Key, value: Prisma.InputJsonValue): Promise<void> {
  await tx.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}
