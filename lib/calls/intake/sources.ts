import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { isoOrNull, now } from '@/lib/platform/clock';
import { db, Prisma, type CallSource } from '@/lib/platform/db';
import { fieldError, found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { markDue } from '@/lib/telemetry/mark-due';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { mappingSchema, type sourceInputSchema, type SourceView } from './schemas';

export function sourceView({ id, name, mapping, silenceMinutes, lastBatchAt, silent }: CallSource): SourceView {
  return {
    id,
    name,
    silenceMinutes,
    silent,
    mapping: mappingSchema.parse(JSON.parse(mapping)),
    lastBatchAt: isoOrNull(lastBatchAt),
  };
}

export async function listSources(actor: Actor): Promise<{ items: SourceView[] }> {
  authorize(actor, 'settings:manage');
  return { items: (await db().callSource.findMany({ orderBy: { name: 'asc' } })).map(sourceView) };
}

/** Without an id, adds one. */
export function saveSource(
  actor: Actor,
  id: string | null,
  input: z.output<typeof sourceInputSchema>,
): Promise<SourceView> {
  authorize(actor, 'settings:manage');
  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'call-sources');
    const { name, silenceMinutes } = input;
    const before = id === null ? null : sourceView(found(await tx.callSource.findUnique({ where: { id } }), 'source'));
    const refusal = before
      ? before.name !== name && 'Its events carry its name, so that cannot change. Add another source.'
      : (await tx.callSource.count({ where: { name } })) > 0 && 'A source has that name already.';
    if (refusal) throw fieldError('name', refusal, 'conflict');
    const data = { mapping: JSON.stringify(input.mapping), silenceMinutes };
    const saved = await tx.callSource.upsert({
      where: { name },
      create: { name, ...data, createdAt: now() },
      update: data,
    });
    const was = before ? { name, mapping: before.mapping, silenceMinutes: before.silenceMinutes } : {};
    record('call-source.saved', null, { name, changes: fieldChanges(was, input) });
    return sourceView(saved);
  });
}

/** Its events stay in the log. */
export function removeSource(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'settings:manage');
  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'call-sources');
    const { name } = found(await tx.callSource.findUnique({ where: { id } }), 'source');
    await tx.callSource.delete({ where: { id } });
    // So that a finding about its silence resolves.
    await tx.$executeRaw(markDue(Prisma.sql`"OutsideGateway" WHERE ${name} IN (name, "seenAs")`));
    record('call-source.removed', null, { name });
  });
}
