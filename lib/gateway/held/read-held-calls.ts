import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { can, type Actor } from '@/lib/access/permissions';
import { serverRefs } from '@/lib/inventory/server-refs';
import { db, type HeldCall, type Prisma } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { openContent } from './payload';
import { isOpen, type HeldCallView, type heldQuerySchema, type HeldSummary } from './schemas';
import { approverRefusal, factsOf, statusOf, withStatus } from './standing';

const REF = { id: true, name: true } as const;

/** Those who cannot decide see only their own calls, and those of their workloads. */
function visibleTo(actor: Actor): Prisma.HeldCallWhereInput {
  authorize(actor, 'held-calls:read');
  return can(actor, 'held-calls:decide') ? {} : { personId: actor.id };
}

async function summariser(rows: HeldCall[]): Promise<(held: HeldCall) => HeldSummary> {
  const serverOf = await serverRefs(rows);
  return (held) => ({
    ...factsOf(held),
    id: held.id,
    server: serverOf(held.serverId) ?? { id: held.serverId, name: held.serverId },
    tool: held.tool,
    synthetic: held.synthetic,
    status: statusOf(held),
    createdAt: held.createdAt.toISOString(),
    expiresAt: held.expiresAt.toISOString(),
  });
}

export async function listHeldCalls(actor: Actor, query: z.output<typeof heldQuerySchema>): Promise<Page<HeldSummary>> {
  const where: Prisma.HeldCallWhereInput = {
    ...visibleTo(actor),
    serverId: query.serverId,
    synthetic: query.synthetic ?? false,
    OR: query.status.length > 0 ? query.status.map(withStatus) : undefined,
  };
  const [rows, total] = await Promise.all([
    db().heldCall.findMany({ where, orderBy: { id: 'desc' }, ...pageArgs(query) }),
    db().heldCall.count({ where }),
  ]);
  return toPage(rows, total, query, await summariser(rows));
}

export async function getHeldCall(actor: Actor, id: string): Promise<HeldCallView> {
  const row = await db().heldCall.findFirst({ where: { ...visibleTo(actor), id }, include: { payload: true } });
  const { payload, ...held } = found(row, 'held call');
  const summary = (await summariser([held]))(held);
  const readOnId = summary.holds.find(({ readOn }) => readOn)?.readOn;
  const [approval, readOn, refusal] = await Promise.all([
    db().approval.findUnique({ where: { id: held.approvalId }, select: { revision: { select: { target: true } } } }),
    readOnId ? db().server.findUnique({ where: { id: readOnId }, select: REF }) : null,
    approverRefusal(db(), actor, held),
  ]);
  const { payloadHash, decidedByName, decisionNote } = held;
  return {
    ...{ ...summary, payloadHash, decidedByName, decisionNote, readOn, refusal },
    target: approval?.revision.target ?? '',
    content: payload && isOpen(summary.status) ? openContent(id, payload.ciphertext) : null,
  };
}
