import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { authorizeJudge, judgeRefusal } from '@/lib/access/independence';
import type { Actor } from '@/lib/access/permissions';
import { requireOwner } from '@/lib/access/users';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { queueRuns } from '@/lib/runs/queue-run';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { requireFreeName } from './create-server';
import { lockServer, type LoadedServer } from './load-server';
import type { serverChangeSchema } from './schemas';
import { RISK_TIERS, riskTierOf, worksheetSchema, type RiskTier, type Worksheet } from './worksheet';

/** New answers set the tier. One that a reviewer has set, or approved a stage on, is lowered only by a reviewer. */
async function tierAfter(
  tx: Tx,
  actor: Actor,
  server: LoadedServer & { worksheet: Worksheet },
  outcomes: Worksheet['outcomes'],
): Promise<RiskTier | null> {
  const [held, answered] = [server.riskTier as RiskTier | null, riskTierOf(outcomes)];
  const reviewed = server.approval !== null || server.riskTierChosen;
  if (!held || !reviewed || !(await judgeRefusal(tx, actor, 'servers:assign', server))) return answered;
  return answered && RISK_TIERS.indexOf(answered) > RISK_TIERS.indexOf(held) ? answered : held;
}

export async function editServer(actor: Actor, id: string, input: z.output<typeof serverChangeSchema>): Promise<void> {
  const { version, ...edits } = input;
  await doWork(actor, async (work) => {
    const { tx } = work;
    if (edits.name) await takeTurn(tx, 'server-names');
    const server = await lockServer(tx, id);
    authorize(actor, 'servers:edit', server);
    if (version !== undefined && version !== server.version) {
      throw new AppError(
        'conflict',
        'Someone else has edited this record meanwhile. Check their edit, then save again.',
      );
    }

    const before = { ...server, worksheet: worksheetSchema.parse(server.worksheet) };
    const changed = (field: keyof typeof edits): boolean =>
      edits[field] !== undefined && edits[field] !== before[field];
    if (changed('ownerId')) authorize(actor, 'servers:assign');
    if (changed('riskTier')) await authorizeJudge(tx, actor, 'servers:assign', server);
    if (edits.name && changed('name')) await requireFreeName(tx, edits.name);
    const owner = edits.ownerId && changed('ownerId') ? await requireOwner(tx, edits.ownerId) : null;
    const outcomes = edits.worksheet?.outcomes;
    const reassessed = outcomes && fieldChanges(before.worksheet.outcomes, outcomes).length > 0;
    const data =
      reassessed && !changed('riskTier') ? { ...edits, riskTier: await tierAfter(tx, actor, before, outcomes) } : edits;

    const changes = Object.entries(data).flatMap(([field, value]) =>
      fieldChanges(before[field as keyof typeof edits], value, field),
    );
    if (changes.length === 0) return;
    const ownerHistory = [...new Set([...server.ownerHistory, ...(owner ? [owner.id] : [])])];
    const riskTierChosen = server.riskTierChosen || changed('riskTier');
    await tx.server.update({
      where: { id },
      data: { ...data, ownerHistory, riskTierChosen, version: { increment: 1 } },
    });
    const ownerChange = { field: 'owner', before: server.owner?.name ?? null, after: owner?.name ?? null };
    work.record('server.changed', id, { changes: changes.map((one) => (one.field === 'ownerId' ? ownerChange : one)) });
    await queueRuns(work, server, 'change');
  });
}
