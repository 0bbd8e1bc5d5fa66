import { readSnapshot, toolNamesOf } from '@/lib/inventory/snapshots';
import { db } from '@/lib/platform/db';

const BATCH = 500;

/** Makes the tools of older snapshots searchable. Their bodies are compressed, so no migration could. */
export async function nameTools(): Promise<void> {
  const unnamed = await db().snapshot.findMany({
    where: { toolNames: null, latestOf: { some: {} } },
    select: { id: true },
    take: BATCH,
  });
  for (const { id } of unnamed) {
    const toolNames = toolNamesOf(await readSnapshot(db(), id));
    await db().snapshot.updateMany({ where: { id }, data: { toolNames } });
  }
}
