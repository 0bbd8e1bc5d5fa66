import { admitsOf } from '@/lib/gateway/callers/audience';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { isDeployed, stageName } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Approval, Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import type { PendingEvent } from '@/lib/trail/append-events';
import type { EventType } from '@/lib/trail/events';
import { messageFrom } from '../message';
import { deliveryRow, enqueue, holdChannels } from '../outbox';

const CHANGES: Partial<Record<EventType, string>> = {
  'approval.granted': 'approved',
  'approval.expired': 'expired',
  'server.rolled-back': 'rolled-back',
  'server.suspended': 'suspended',
  'server.reinstated': 'reinstated',
  'server.rejected': 'rejected',
  'server.retired': 'retired',
};

export const isStageChange = ({ type }: PendingEvent): boolean => type in CHANGES;

/** What another gateway needs to enforce an approval. */
async function termsOf(tx: Tx, approval: Approval, ownerId: string | null): Promise<Record<string, unknown>> {
  const { id, kind, stage, provisional, expiresAt } = approval;
  const snapshot = await readSnapshot(tx, approval.snapshotId);
  const allowed = new Set(approval.allowedTools);
  const { everyone, groups, people, workloads } = admitsOf(approval);
  const among = (ids: string[]) => ({ where: { id: { in: ids }, disabledAt: null }, orderBy: { id: 'asc' } }) as const;
  const admitted = ownerId ? [...people, ownerId] : people;
  return {
    ...{ id, kind, stage, provisional, expiresAt: expiresAt.toISOString() },
    snapshotDigest: snapshot.digest,
    allowedTools: snapshot.tools.filter(({ name }) => allowed.has(storable(name))),
    audience: {
      ...{ description: approval.audience, everyone, groups },
      people: await tx.user.findMany({ ...among(admitted), select: { id: true, email: true } }),
      workloads: await tx.workload.findMany({ ...among(workloads), select: { id: true, name: true } }),
    },
  };
}

/** Each message holds the server's whole state, so a receiver needs only the latest. */
export async function announceStageChange(tx: Tx, serverId: string, event: PendingEvent): Promise<void> {
  const channels = await holdChannels(tx, { topics: { has: 'stages' } });
  if (channels.length === 0) return;
  const server = await tx.server.findUniqueOrThrow({
    where: { id: serverId },
    include: { approval: true, live: { select: { kind: true, target: true } } },
  });
  const { name, stage, approval, live } = server;
  const { kind, reason = null } = event.payload as { kind?: string; reason?: string };
  const change = kind === 're-approval' ? 're-approved' : (CHANGES[event.type] ?? event.type);
  const serves = isDeployed(stage) && approval !== null && approval.expiresAt > now();
  const what = change === 'expired' ? 'approval expired' : change.replace('rolled-', 'rolled ');

  const message = messageFrom(
    {
      key: `stage:${serverId}`,
      topics: ['stages'],
      type: `stage.${change}`,
      title: `${name}: ${what}${change === stage ? '' : ` (${stageName(stage)})`}`,
      lines: [
        `By ${event.actorName}${reason ? `: ${reason}` : '.'}`,
        serves ? `It may be used until ${approval.expiresAt.toISOString().slice(0, 10)}.` : 'It may not be used.',
      ],
      path: `/servers/${serverId}`,
      server,
      data: {
        ...{ stage, serves, source: live, by: event.actorName, reason },
        approval: serves ? await termsOf(tx, approval, server.ownerId) : null,
      },
    },
    'event',
  );
  await enqueue(
    tx,
    channels.map((id) => deliveryRow(id, message)),
  );
}
