import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { after, isoOrNull, MINUTE, now } from '@/lib/platform/clock';
import { db, type Prisma } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { oneOf, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { doWork } from '@/lib/trail/work';
import { messageFrom, resolutionOf } from './message';
import { deliveryRow, holdChannels, wakeWorkers } from './outbox';
import type { deliveryQuerySchema, DeliveryView } from './schemas';
import { send } from './send/send';
import { KINDS, type ChannelKind } from './topics';

const LISTED = { omit: { message: true }, include: { channel: { select: { id: true, name: true } } } } as const;

function viewOf(row: Prisma.AlertDeliveryGetPayload<typeof LISTED>): DeliveryView {
  const { id, channel, topic, state, title, recipient, status, attempts, problem } = row;
  return {
    ...{ id, channel, title, recipient, attempts, problem },
    ...({ topic, state, status } as Pick<DeliveryView, 'topic' | 'state' | 'status'>),
    createdAt: row.createdAt.toISOString(),
    nextAttemptAt: status === 'pending' ? row.nextAttemptAt.toISOString() : null,
    finishedAt: isoOrNull(row.finishedAt),
  };
}

export async function listDeliveries(query: z.output<typeof deliveryQuerySchema>): Promise<Page<DeliveryView>> {
  const where = { status: oneOf(query.status), channelId: query.channelId };
  const rows = await db().alertDelivery.findMany({ where, ...LISTED, orderBy: { seq: 'desc' }, ...pageArgs(query) });
  return toPage(rows, await db().alertDelivery.count({ where }), query, viewOf);
}

/** Makes a failed or waiting delivery due at once. */
export async function retryDelivery(actor: Actor, id: string): Promise<DeliveryView> {
  authorize(actor, 'settings:manage');
  return doWork(actor, async ({ tx, record }) => {
    const delivery = found(await tx.alertDelivery.findUnique({ where: { id }, ...LISTED }), 'delivery');
    const { channelId, key, seq, status, topic, title, channel } = delivery;
    if (topic === 'test') throw new AppError('conflict', 'A test is not retried. Send another.');
    const later = { channelId, key, seq: { gt: seq } };
    if (status === 'failed' && (await tx.alertDelivery.count({ where: later })) > 0) {
      throw new AppError('conflict', 'A later message on the same subject replaces this one, so it is not sent.');
    }
    await tx.alertChannel.update({ where: { id: channelId }, data: { restsUntil: null } });
    const { count } = await tx.alertDelivery.updateMany({
      where: { id, status: { not: 'sent' } },
      data: { status: 'pending', nextAttemptAt: now(), finishedAt: null },
    });
    if (count === 0) throw new AppError('conflict', 'This has been delivered already.');
    await wakeWorkers(tx);
    record('alert.retried', null, { channel: channel.name, title });
    return viewOf(await tx.alertDelivery.findUniqueOrThrow({ where: { id }, ...LISTED }));
  });
}

/** Sends at once, so that the reply says what the receiver did. A pager's test is resolved a minute later. */
export async function testChannel(actor: Actor, id: string): Promise<DeliveryView> {
  authorize(actor, 'settings:manage');
  const channel = found(await db().alertChannel.findUnique({ where: { id } }), 'channel');
  const { isPager } = KINDS[channel.kind as ChannelKind];
  const deliveryId = randomUUID();
  const message = messageFrom(
    {
      ...{ key: `test:${deliveryId}`, type: 'test', path: '/alerts' },
      topics: ['test'],
      title: `Test of the channel ${channel.name}`,
      lines: [`${actor.name} sent this test from Gatehouse. Nothing is wrong.`],
    },
    isPager ? 'firing' : 'event',
  );
  const recipient = channel.kind === 'email' && !(channel.shown as { to: string }).to ? actor.email : null;
  const row = { ...deliveryRow(id, message), id: deliveryId, recipient };
  const problem = (await send(channel, [{ ...row, seq: 0n }]))?.message ?? null;

  return doWork(actor, async ({ tx, record }) => {
    found((await holdChannels(tx, { id }))[0], 'channel');
    await tx.alertChannel.update({ where: { id }, data: { problem } });
    const outcome = { status: problem ? 'failed' : 'sent', attempts: 1, problem, finishedAt: now() };
    const sent = await tx.alertDelivery.create({ data: { ...row, ...outcome }, ...LISTED });
    if (isPager && !problem) {
      const resolution = { ...deliveryRow(id, resolutionOf(message)), nextAttemptAt: after(now(), MINUTE) };
      await tx.alertDelivery.create({ data: resolution });
    }
    record('alert-channel.tested', null, { name: channel.name, delivered: !problem });
    return viewOf(sent);
  });
}
