import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { resolveAlert } from '@/lib/alerts/raise-alert';
import { newSigningSecret } from '@/lib/alerts/send/webhook';
import { settledSeq } from '@/lib/calls/insert-events';
import { now } from '@/lib/platform/clock';
import { db, type Stream, type Tx } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { readSettings } from '@/lib/settings/read-settings';
import { fieldChanges } from '@/lib/trail/field-changes';
import { readEnds } from '@/lib/trail/walk-chain';
import { doWork, type Work } from '@/lib/trail/work';
import { listStreams } from './list-streams';
import type { newStreamSchema, Source, streamChangeSchema, StreamSettings, StreamView } from './schemas';
import { sendRecords } from './send-records';
import { rejectedAlert, stuckAlert, WORKING } from './serve-stream';
import { openSettings, sealSettings } from './stream-settings';

const MAX_STREAMS = 10;

/** Takes turns with retention, which must see every stream that still needs a record. */
function editing(actor: Actor, edit: (work: Work) => Promise<void>): Promise<void> {
  authorize(actor, 'settings:manage');
  return doWork(actor, async (work) => {
    await takeTurn(work.tx, 'retention');
    await edit(work);
  });
}

async function lockStream(tx: Tx, id: string): Promise<Stream> {
  await tx.$executeRaw`SELECT FROM "Stream" WHERE id = ${id} FOR NO KEY UPDATE`;
  return found(await tx.stream.findUnique({ where: { id } }), 'stream');
}

async function checkName(tx: Tx, id: string, name: string): Promise<void> {
  if (await tx.stream.count({ where: { name, id: { not: id } } })) {
    throw new AppError('conflict', `There is a stream named ${name} already. Choose another name.`);
  }
}

async function presentEnds(): Promise<Record<Source, bigint>> {
  const checkpoints = (await db().trailCheckpoint.aggregate({ _max: { id: true } }))._max.id ?? 0n;
  return { checkpoints, trail: (await readEnds()).last.seq, calls: await settledSeq() };
}

export async function createStream(
  actor: Actor,
  { name, sources: chosen, from, settings }: z.output<typeof newStreamSchema>,
): Promise<StreamView & { signingSecret: string | null }> {
  const id = randomUUID();
  const sources = [...new Set(chosen)];
  const signingSecret = settings.kind === 'webhook' && !settings.secret ? newSigningSecret() : null;
  const ends = from === 'now' ? await presentEnds() : null;
  await editing(actor, async ({ tx, record }) => {
    if ((await tx.stream.count()) >= MAX_STREAMS) {
      throw new AppError('conflict', `There are ${MAX_STREAMS} streams already. Remove one first.`);
    }
    await checkName(tx, id, name);
    const complete = { ...settings, ...(signingSecret && { secret: signingSecret }) };
    const sealed = sealSettings(id, complete, (await readSettings(tx)).allowedRanges);
    const followed: Source[] = sources.includes('trail') ? [...sources, 'checkpoints'] : sources;
    const cursors = { create: followed.map((source) => ({ source, seq: ends?.[source] ?? 0n })) };
    await tx.stream.create({ data: { id, name, ...sealed, cursors, createdAt: now() } });
    record('stream.added', null, { name, sources, kind: sealed.kind, target: sealed.target });
  });
  return { ...found((await listStreams(id))[0], 'stream'), signingSecret };
}

/** A signing secret never leaves Gatehouse, so it alone may stay when the address changes. */
function withKeptSecret(stream: Stream, settings: StreamSettings): StreamSettings {
  if (settings.kind !== stream.kind) throw new AppError('invalid', 'A stream keeps its kind. Add another instead.');
  if (settings.kind !== 'webhook' || settings.secret) return settings;
  return { ...openSettings(stream), url: settings.url, headers: settings.headers };
}

export async function changeStream(
  actor: Actor,
  id: string,
  { settings, ...fields }: z.output<typeof streamChangeSchema>,
): Promise<StreamView> {
  await editing(actor, async (work) => {
    const { tx } = work;
    const before = await lockStream(tx, id);
    if (fields.name) await checkName(tx, id, fields.name);
    const sealed =
      settings && sealSettings(id, withKeptSecret(before, settings), (await readSettings(tx)).allowedRanges);
    const pauses = fields.enabled === false;
    const data = { ...fields, ...sealed, restsUntil: null, ...(pauses && WORKING) };
    const stream = await tx.stream.update({ where: { id }, data });
    if (pauses) await resolveAlert(work, stuckAlert(id));

    const visible = ({ name, enabled, target }: Stream): object => ({ name, enabled, target });
    const changes = fieldChanges(visible(before), visible(stream));
    if (settings) changes.push({ field: 'settings', before: null, after: 'replaced' });
    if (changes.length > 0) work.record('stream.changed', null, { name: stream.name, changes });
  });
  return found((await listStreams(id))[0], 'stream');
}

export function removeStream(actor: Actor, id: string): Promise<void> {
  return editing(actor, async (work) => {
    const { name } = await lockStream(work.tx, id);
    await work.tx.stream.delete({ where: { id } });
    for (const key of [stuckAlert(id), rejectedAlert(id)]) await resolveAlert(work, key);
    work.record('stream.removed', null, { name });
  });
}

/** A receiver does not say which records it rejected, so all since the first such batch are sent again. */
export function settleRejected(actor: Actor, id: string, resend: boolean): Promise<void> {
  return editing(actor, async (work) => {
    const { tx } = work;
    const { name, rejected } = await lockStream(tx, id);
    if (rejected === 0) throw new AppError('conflict', `${name} has no rejected records.`);
    await tx.$executeRaw`
      UPDATE "StreamCursor" SET seq = CASE WHEN ${resend} THEN "rejectedAfter" ELSE seq END, "rejectedAfter" = NULL
      WHERE "streamId" = ${id} AND "rejectedAfter" IS NOT NULL`;
    await tx.stream.update({ where: { id }, data: { rejected: 0 } });
    await resolveAlert(work, rejectedAlert(id));
    work.record('stream.settled', null, { name, records: rejected, resent: resend });
  });
}

/** Sends one record that is in no log. If it arrives, a stream that was backing off goes on at once. */
export async function testStream(actor: Actor, id: string): Promise<{ problem: string | null }> {
  authorize(actor, 'settings:manage');
  const stream = found(await db().stream.findUnique({ where: { id } }), 'stream');
  const test = { id: `test-${randomUUID()}`, source: 'test', type: 'test', at: now().toISOString() } as const;
  const outcome = await sendRecords(stream, [{ ...test, actorName: actor.name }]);
  const rejection = outcome === 0 ? null : 'The receiver took the request but rejected the record. See its log.';
  const problem = typeof outcome === 'number' ? rejection : outcome.message;
  await doWork(actor, async ({ tx, record }) => {
    if (!problem) await tx.stream.updateMany({ where: { id }, data: { restsUntil: null } });
    record('stream.tested', null, { name: stream.name, delivered: !problem });
  });
  return { problem };
}
