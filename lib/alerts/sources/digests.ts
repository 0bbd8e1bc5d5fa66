import { actorOf } from '@/lib/access/actor';
import { counted } from '@/lib/audit/text/shorten';
import { after, DAY, HOUR, now } from '@/lib/platform/clock';
import { db, transaction, type User } from '@/lib/platform/db';
import { getInbox } from '@/lib/posture/get-inbox';
import type { Inbox } from '@/lib/posture/schemas';
import { messageFrom, type Message } from '../message';
import { deliveryRow, enqueue } from '../outbox';
import { noticeChannel } from './requests';

function dueNote(dueAt: string | null): string {
  if (!dueAt) return '';
  return ` (${new Date(dueAt) <= now() ? 'overdue since' : 'due'} ${dueAt.slice(0, 10)})`;
}

function digestFor(user: User, sections: Inbox['sections']): Message {
  const count = sections.reduce((sum, { total }) => sum + total, 0);
  const lines = sections.flatMap(({ title, total, items }, index) => [
    ...(index > 0 ? [''] : []),
    `${title} (${total})`,
    ...items.map(({ server, text, dueAt }) => `- ${server.name}: ${text}${dueNote(dueAt)}`),
    ...(total > items.length ? [`- and ${total - items.length} more`] : []),
  ]);
  const title = `${counted(count, 'item')} in your inbox`;
  return messageFrom({ key: `digest:${user.id}`, topics: ['notices'], type: 'digest', title, lines }, 'event');
}

async function queueDigest(user: User): Promise<void> {
  const { sections } = await getInbox(actorOf(user));
  await transaction(async (tx) => {
    const channelId = await noticeChannel(tx);
    if (!channelId) return;
    const sentAt = sections.length > 0 ? now() : null;
    // Of several workers, only the one that moves the mark sends.
    const marked = await tx.$executeRaw`
      INSERT INTO "DigestMark" AS m ("userId", "checkedAt", "sentAt") VALUES (${user.id}, ${now()}, ${sentAt})
      ON CONFLICT ("userId") DO UPDATE SET "checkedAt" = excluded."checkedAt", "sentAt" = excluded."sentAt"
      WHERE m."sentAt" IS NULL OR m."sentAt" <= ${after(now(), -DAY)}`;
    if (marked === 0 || !sentAt) return;
    await enqueue(tx, [{ ...deliveryRow(channelId, digestFor(user, sections)), recipient: user.email }]);
  });
}

/** Mails each person their inbox, at most once a day. An empty one is looked at again in an hour. */
export async function queueDigests(): Promise<void> {
  if (!(await transaction(noticeChannel))) return;
  const marks = await db().digestMark.findMany({
    where: { OR: [{ sentAt: { gt: after(now(), -DAY) } }, { checkedAt: { gt: after(now(), -HOUR) } }] },
  });
  const users = await db().user.findMany({
    where: { disabledAt: null, role: { not: 'viewer' }, id: { notIn: marks.map(({ userId }) => userId) } },
  });
  for (const user of users) await queueDigest(user);
}
