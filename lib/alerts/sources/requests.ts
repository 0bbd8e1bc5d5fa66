import { stageName } from '@/lib/inventory/stages';
import { after, DAY, now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { readSettings } from '@/lib/settings/read-settings';
import { messageFrom } from '../message';
import { deliveryRow, enqueue, holdChannels } from '../outbox';

/** The one channel that carries notices, so that nobody gets two copies. */
export async function noticeChannel(tx: Tx): Promise<string | undefined> {
  return (await holdChannels(tx, { enabled: true, topics: { has: 'notices' } }))[0];
}

/** Tells the reviewers who may decide on a new request. */
export async function announceRequest(tx: Tx, requestId: string): Promise<void> {
  const channelId = await noticeChannel(tx);
  if (!channelId) return;
  const { server, requestedBy, revisionId, kind, stage, note } = await tx.stageRequest.findUniqueOrThrow({
    where: { id: requestId },
    include: { server: true, requestedBy: { select: { id: true, name: true } } },
  });
  const { teamOfOne } = await readSettings(tx);
  const wanted = `${kind === 're-approval' ? 're-approval for ' : ''}${stageName(stage)}`;

  for (const user of await tx.user.findMany({ where: { disabledAt: null, role: { in: ['admin', 'reviewer'] } } })) {
    const isIndependent = teamOfOne || !server.ownerHistory.includes(user.id);
    if (!isIndependent || user.id === requestedBy?.id) continue;
    const key = `request:${requestedBy ? requestId : server.id}:${user.id}`;
    // A server that keeps changing and changing back reopens its request each time.
    const recent = { channelId, key, createdAt: { gt: after(now(), -DAY) } };
    if (!requestedBy && (await tx.alertDelivery.count({ where: recent })) > 0) continue;
    const message = messageFrom(
      {
        key,
        topics: ['notices'],
        type: 'request',
        title: `${server.name} awaits your review: ${wanted}`,
        lines: [...(requestedBy ? [`${requestedBy.name} requests ${wanted}.`] : []), ...(note ? [note] : [])],
        path: `/servers/${server.id}/review${revisionId === server.candidateId ? '?revision=candidate' : ''}`,
        server,
      },
      'event',
    );
    await enqueue(tx, [{ ...deliveryRow(channelId, message), recipient: user.email }]);
  }
}
