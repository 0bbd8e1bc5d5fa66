import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { isServed } from '@/lib/approvals/views';
import { loadServer } from '@/lib/inventory/load-server';
import { after, MINUTE, now } from '@/lib/platform/clock';
import type { HeldCall, Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { doWork } from '@/lib/trail/work';
import { readRules } from '../rules/read-rules';
import { getHeldCall } from './read-held-calls';
import type { HeldCallView, heldDecisionSchema, HeldStatus } from './schemas';
import { approverRefusal, factsOf, statusOf } from './standing';

const TOO_LATE: Record<Exclude<HeldStatus, 'waiting'>, string> = {
  approved: 'This call is approved already.',
  used: 'This call was approved, and has been made.',
  declined: 'This call has been declined.',
  expired: 'This call has expired. The caller can send it again.',
};

/** Returns when the approval ends. */
async function checkApproval(tx: Tx, actor: Actor, held: HeldCall): Promise<Date> {
  const refused = await approverRefusal(tx, actor, held);
  if (refused) throw new AppError('forbidden', refused);
  const server = await loadServer(tx, held.serverId);
  if (!isServed(server) || server.approvalId !== held.approvalId) {
    const why = `The approval of ${server.name} has changed or ended since this call was held.`;
    throw new AppError('conflict', `${why} Decline it; the caller can send it again.`);
  }
  return after(now(), (await readRules(held.serverId, tx)).rules.holdMinutes * MINUTE);
}

/** An approval that has not been used can still be withdrawn, by declining. */
export async function decideHeldCall(
  actor: Actor,
  id: string,
  { status, payloadHash, note }: z.output<typeof heldDecisionSchema>,
): Promise<HeldCallView> {
  authorize(actor, 'held-calls:decide');
  await doWork(actor, async ({ tx, record }) => {
    await tx.$executeRaw`SELECT 1 FROM "HeldCall" WHERE id = ${id} FOR NO KEY UPDATE`;
    const held = found(await tx.heldCall.findUnique({ where: { id } }), 'held call');
    const before = statusOf(held);
    const withdraws = before === 'approved' && status === 'declined';
    if (before !== 'waiting' && !withdraws) throw new AppError('conflict', TOO_LATE[before]);
    if (payloadHash !== held.payloadHash) {
      throw new AppError('conflict', 'That is not the hash of this call’s payload. Read the call again.');
    }
    const expiresAt = status === 'approved' ? await checkApproval(tx, actor, held) : held.expiresAt;
    const data = { status, expiresAt, decidedByName: actor.name, decisionNote: note };
    await tx.heldCall.update({ where: { id }, data });
    if (status === 'declined') await tx.heldPayload.deleteMany({ where: { heldCallId: id } });
    record('held-call.decided', held.serverId, {
      ...{ heldCallId: id, tool: held.tool, caller: factsOf(held).identity.name, status, payloadHash, note },
      teamOfOne: status === 'approved' && held.personId === actor.id,
    });
  });
  return getHeldCall(actor, id);
}
