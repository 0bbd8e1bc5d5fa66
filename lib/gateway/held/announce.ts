import { peopleWho } from '@/lib/access/users';
import { messageFrom } from '@/lib/alerts/message';
import { deliveryRow, enqueue } from '@/lib/alerts/outbox';
import { noticeChannel } from '@/lib/alerts/sources/requests';
import { after, MINUTE, now } from '@/lib/platform/clock';
import type { HeldCall, Tx } from '@/lib/platform/db';
import type { Ref } from '@/lib/platform/fields';
import { readSettings } from '@/lib/settings/read-settings';
import { factsOf } from './standing';

/** An agent that tries one payload after another must not fill mailboxes. */
const QUIET = 5 * MINUTE;

/** Tells those who may approve a call that it waits. The notice holds nothing of the payload. */
export async function announceHeldCall(tx: Tx, held: HeldCall, server: Ref): Promise<void> {
  const channelId = held.synthetic ? undefined : await noticeChannel(tx);
  if (!channelId) return;
  const { subject, serverId } = held;
  const key = `held-call:${serverId}:${subject}:`;
  const recent = { channelId, key: { startsWith: key }, createdAt: { gt: after(now(), -QUIET) } };
  if ((await tx.alertDelivery.count({ where: recent })) > 0) return;

  const { identity, holds } = factsOf(held);
  const { teamOfOne } = await readSettings(tx);
  const reviewers = await tx.user.findMany({ where: peopleWho('held-calls:decide') });
  const rows = reviewers
    .filter(({ id }) => teamOfOne || id !== held.personId)
    .map(({ id, email }) => {
      const message = messageFrom(
        {
          key: key + id,
          topics: ['notices'],
          type: 'held-call',
          title: `A call to ${server.name} awaits your approval`,
          lines: [`${identity.name} called ${held.tool}.`, ...holds.map(({ reason }) => reason)],
          path: `/held-calls/${held.id}`,
          server,
        },
        'event',
      );
      return { ...deliveryRow(channelId, message), recipient: email };
    });
  await enqueue(tx, rows);
}
