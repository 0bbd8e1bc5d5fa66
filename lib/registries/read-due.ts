import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { log } from '@/lib/platform/log';
import { claimRegistry } from './claim';
import { readRegistry } from './read-registry';

/**
 * Reads, side by side, each enabled registry that has not been read since `slotStart`. Any number of schedulers may
 * call it at once and as often as they like. New servers get their own audits, so a caller need not wait for it.
 */
export async function readDueRegistries(slotStart: Date, signal?: AbortSignal): Promise<void> {
  const due = { enabled: true, OR: [{ dueAfter: null }, { dueAfter: { lt: slotStart } }] };
  // This machine's clock may be behind the one that began the slot.
  const startedAt = new Date(Math.max(now().getTime(), slotStart.getTime()));

  async function read(id: string): Promise<void> {
    const registry = await claimRegistry({ id, ...due });
    if (registry) await readRegistry(registry, startedAt, signal);
  }

  const registries = await db().registry.findMany({ where: due, select: { id: true } });
  await Promise.all(
    registries.map(({ id }) =>
      read(id).catch((error: unknown) => log.error({ err: error, id }, 'A registry’s read was not recorded')),
    ),
  );
}
