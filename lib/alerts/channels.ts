import { randomUUID } from 'node:crypto';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { now } from '@/lib/platform/clock';
import { db, type AlertChannel, type Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { readSettings } from '@/lib/settings/read-settings';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { checkSettings, openSettings, sealSettings } from './channel-settings';
import type { Message } from './message';
import { deliveryRow, enqueue, lockChannels, wakeWorkers } from './outbox';
import type { ChannelChange, ChannelSettings, ChannelView, NewChannel, SettingsOf } from './schemas';
import { newSigningSecret } from './send/webhook';
import { KINDS, TOPIC_TEXT, type ChannelKind, type Topic } from './topics';

const MAX_CHANNELS = 50;

export async function listChannels(id?: string): Promise<ChannelView[]> {
  const rows = await db().alertChannel.findMany({ where: { id }, orderBy: { name: 'asc' } });
  const groups = await db().alertDelivery.groupBy({
    by: ['channelId', 'status'],
    where: { channelId: id, status: { in: ['pending', 'failed'] }, topic: { not: 'test' } },
    _count: true,
  });
  const count = (channelId: string, status: string): number =>
    groups.find((group) => group.channelId === channelId && group.status === status)?._count ?? 0;
  return rows.map(({ id, name, kind, topics, enabled, shown, problem }) => ({
    ...{ id, name, enabled, problem, pending: count(id, 'pending'), failed: count(id, 'failed') },
    ...({ kind, topics, shown } as Pick<ChannelView, 'kind' | 'topics' | 'shown'>),
  }));
}

/** Refuses a channel as it has just been written, which undoes the transaction. */
function checkTopics({ kind, topics, shown }: AlertChannel): void {
  const { label, topics: taken } = KINDS[kind as ChannelKind];
  const unfit = (topics as Topic[]).find((topic) => !taken.includes(topic));
  if (unfit) throw new AppError('invalid', `${label} cannot take “${TOPIC_TEXT[unfit].label}”. Leave that topic out.`);
  if (kind === 'email' && !(shown as { to: string }).to && topics.some((topic) => topic !== 'notices')) {
    throw new AppError('invalid', 'Name at least one recipient, or choose only notices.');
  }
}

async function checkName(tx: Tx, id: string, name: string): Promise<void> {
  if (await tx.alertChannel.findFirst({ where: { name, id: { not: id } }, select: { id: true } })) {
    throw new AppError('conflict', `There is a channel named ${name} already. Choose another name.`);
  }
}

/** Tells a channel of what is firing on the topics that it has gained. */
async function catchUp(tx: Tx, { id, topics }: AlertChannel, toldOf: string[]): Promise<void> {
  const firing = (await tx.firingAlert.findMany()).map(({ message }) => JSON.parse(message) as Message);
  const isOn = (message: Message, list: string[]): boolean => message.topics.some((topic) => list.includes(topic));
  const news = firing.filter((message) => isOn(message, topics) && !isOn(message, toldOf));
  await enqueue(
    tx,
    news.map((message) => deliveryRow(id, message)),
  );
}

export async function createChannel(
  actor: Actor,
  { name, topics, settings }: NewChannel,
): Promise<ChannelView & { signingSecret: string | null }> {
  authorize(actor, 'settings:manage');
  const id = randomUUID();
  const needsSecret = settings.kind === 'webhook' && !settings.secret;
  const signingSecret = needsSecret ? newSigningSecret() : null;
  await doWork(actor, async ({ tx, record }) => {
    await lockChannels(tx);
    if ((await tx.alertChannel.count()) >= MAX_CHANNELS) {
      throw new AppError('conflict', `There are ${MAX_CHANNELS} channels already. Remove one first.`);
    }
    await checkName(tx, id, name);
    checkSettings(settings, (await readSettings(tx)).allowedRanges);
    const { kind } = settings;
    const sealed = sealSettings(id, { ...settings, ...(signingSecret && { secret: signingSecret }) });
    const channel = await tx.alertChannel.create({ data: { id, name, kind, topics, ...sealed, createdAt: now() } });
    checkTopics(channel);
    await catchUp(tx, channel, []);
    record('alert-channel.added', null, { name, kind, topics, target: sealed.shown.target ?? '' });
  });
  return { ...found((await listChannels(id))[0], 'channel'), signingSecret };
}

/** A signing secret never leaves Gatehouse, so it alone may stay when the address changes. */
function withKeptSecret(channel: AlertChannel, settings: ChannelSettings): ChannelSettings {
  if (settings.kind !== channel.kind) throw new AppError('invalid', 'A channel keeps its kind. Add another instead.');
  if (settings.kind !== 'webhook' || settings.secret) return settings;
  return { ...settings, secret: (openSettings(channel) as SettingsOf<'webhook'>).secret };
}

export async function changeChannel(actor: Actor, id: string, change: ChannelChange): Promise<ChannelView> {
  authorize(actor, 'settings:manage');
  const { settings, ...fields } = change;
  await doWork(actor, async ({ tx, record }) => {
    await lockChannels(tx);
    const before = found(await tx.alertChannel.findUnique({ where: { id } }), 'channel');
    if (fields.name) await checkName(tx, id, fields.name);
    if (settings) checkSettings(settings, (await readSettings(tx)).allowedRanges);
    const sealed = settings && sealSettings(id, withKeptSecret(before, settings));
    const channel = await tx.alertChannel.update({
      where: { id },
      data: { ...fields, ...(sealed && { ...sealed, restsUntil: null, problem: null }) },
    });
    checkTopics(channel);
    await catchUp(tx, channel, before.topics);
    await wakeWorkers(tx);

    const visible = ({ name, topics, enabled, shown }: AlertChannel): object => ({ name, topics, enabled, shown });
    const changes = fieldChanges(visible(before), visible(channel));
    if (settings) changes.push({ field: 'settings', before: null, after: 'replaced' });
    if (changes.length > 0) record('alert-channel.changed', null, { name: channel.name, changes });
  });
  return found((await listChannels(id))[0], 'channel');
}

export async function removeChannel(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'settings:manage');
  await doWork(actor, async ({ tx, record }) => {
    await lockChannels(tx);
    const { name } = found(await tx.alertChannel.findUnique({ where: { id } }), 'channel');
    await tx.alertChannel.delete({ where: { id } });
    record('alert-channel.removed', null, { name });
  });
}
