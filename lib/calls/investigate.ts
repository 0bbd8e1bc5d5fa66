import type { z } from 'zod';
import type { Actor } from '@/lib/access/permissions';
import { after, DAY } from '@/lib/platform/clock';
import { db, type CallEvent, type Prisma } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';
import { viewerOf, visibleEvents } from './list-events';
import type { AuthorityChain, CallEventView, Investigation, investigationQuerySchema } from './schemas';

const MAX_EVENTS = 500;
const MAX_BACKGROUND = 20;
const BACKGROUND_DAYS = 30;

function valuesOf<Field extends keyof CallEventView>(events: CallEventView[], field: Field): { in: string[] } {
  return {
    in: [...new Set(events.map((event) => event[field] as unknown).filter((value) => typeof value === 'string'))],
  };
}

/** One for each caller, server and approval among the calls. */
async function chainsOf(calls: CallEventView[]): Promise<AuthorityChain[]> {
  const [tokens, workloads, approvals, held] = await Promise.all([
    db().gatewayToken.findMany({ where: { id: valuesOf(calls, 'tokenId') }, select: { id: true, name: true } }),
    db().workload.findMany({
      where: { name: valuesOf(calls, 'workload') },
      include: { owner: { select: { name: true } } },
    }),
    db().approval.findMany({ where: { id: valuesOf(calls, 'approvalId') }, omit: { rows: true } }),
    db().heldCall.findMany({ where: { id: valuesOf(calls, 'heldCallId') } }),
  ]);
  const groups = new Map<string, [CallEventView, ...CallEventView[]]>();
  for (const call of calls) {
    const key = JSON.stringify([
      call.source,
      call.actor,
      call.workload,
      call.tokenId,
      call.server?.id,
      call.approvalId,
    ]);
    if (!groups.get(key)?.push(call)) groups.set(key, [call]);
  }
  return [...groups.values()].map((group) => {
    // A refused call never got as far as a credential.
    const call = group.findLast(({ credential }) => credential) ?? group[0];
    const { actor, workload, tenant, source, server, policyVersion, credential, scope } = call;
    const approval = approvals.find(({ id }) => id === call.approvalId);
    return {
      ...{ actor, workload, tenant, source, server, policyVersion, credential, scope, calls: group.length },
      workloadOwner: workloads.find(({ name }) => name === workload)?.owner?.name ?? null,
      token: tokens.find(({ id }) => id === call.tokenId)?.name ?? null,
      approval: approval
        ? {
            ...{ id: approval.id, stage: approval.stage, createdAt: approval.createdAt.toISOString() },
            approvers: (approval.approvers as Ref[]).map(({ name }) => name),
          }
        : null,
      heldCalls: held
        .filter(({ id }) => group.some(({ heldCallId }) => heldCallId === id))
        .map(({ id, tool, status, decidedByName }) => ({ id, tool, status, decidedBy: decidedByName })),
    };
  });
}

/** What gave these calls their credentials: the callers' own events, and those of a shared credential. */
function backgroundOf(rows: CallEvent[], visible: Prisma.CallEventWhereInput): Promise<CallEvent[]> | CallEvent[] {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return [];
  const holders = rows.flatMap(({ serverId, actor, credential }): Prisma.CallEventWhereInput[] => {
    if (!serverId) return [];
    return credential === 'shared' ? [{ serverId, credential }] : actor ? [{ serverId, actor }] : [];
  });
  return db().callEvent.findMany({
    where: {
      ...{ AND: visible, kind: { not: 'call' }, id: { notIn: rows.map(({ id }) => id) } },
      at: { gt: after(first.at, -BACKGROUND_DAYS * DAY), lte: last.at },
      OR: [...new Map(holders.map((holder) => [JSON.stringify(holder), holder])).values()],
    },
    orderBy: { at: 'desc' },
    take: MAX_BACKGROUND,
  });
}

/** Follows a trace, or a session and every trace in it, across servers and gateways. */
export async function investigate(
  actor: Actor,
  { traceId, sessionId }: z.output<typeof investigationQuerySchema>,
): Promise<Investigation> {
  const visible = await visibleEvents(actor);
  const earliest = (where: Prisma.CallEventWhereInput): Promise<CallEvent[]> =>
    db().callEvent.findMany({
      where: { ...where, AND: visible },
      orderBy: [{ at: 'asc' }, { seq: 'asc' }],
      take: MAX_EVENTS + 1,
    });
  const own = await earliest(traceId ? { traceId: traceId.toLowerCase() } : { sessionId });
  const traces = own.flatMap((event) => event.traceId ?? []);
  const found = traceId ? own : await earliest({ OR: [{ sessionId }, { traceId: { in: traces } }] });
  const rows = found.slice(0, MAX_EVENTS);
  const background = (await backgroundOf(rows, visible)).reverse();
  const view = await viewerOf([...rows, ...background]);
  const events = rows.map(view);
  return {
    ...{ events, truncated: found.length > MAX_EVENTS, background: background.map(view) },
    chains: await chainsOf(events.filter(({ kind }) => kind === 'call')),
  };
}
