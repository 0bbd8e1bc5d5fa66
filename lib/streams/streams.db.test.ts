import { randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { completeEvent } from '@/lib/calls/complete-event';
import type { NewCallEvent } from '@/lib/calls/event';
import { insertEvents } from '@/lib/calls/insert-events';
import { MINUTE, moveClock } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { parseCheckpoint } from '@/lib/trail/checkpoint';
import { signCheckpoint } from '@/lib/trail/sign-checkpoint';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { startReceiver, type Received } from '@/test/alerts/receivers';
import { person, type Caller } from '@/test/portal/caller';
import { claimStreams, serveStream } from './serve-stream';

let admin: Caller;
beforeAll(async () => {
  admin = await person('admin');
  await admin.call('PATCH /settings', { allowedRanges: ['127.0.0.0/8'] });
});
afterEach(async () => {
  for (const { id } of await db().stream.findMany()) await admin.call(`DELETE /streams/${id}`);
  expect(await db().firingAlert.count()).toBe(0);
});

const work = async () => void (await Promise.all((await claimStreams()).map((lease) => serveStream(lease))));
const write = (...names: string[]) =>
  doWork(GATEHOUSE, async ({ record }) => names.forEach((name) => record('token.revoked', null, { name })));
const call = (fields: Partial<NewCallEvent> = {}) =>
  insertEvents([completeEvent({ kind: 'call', outcome: 'ok', ...fields })]);
const logRecords = ({ body }: Received): any[] => body.resourceLogs[0].scopeLogs[0].logRecords;
const recordsIn = (request: Received): any[] =>
  request.body.data?.records ?? logRecords(request).map(({ body }) => JSON.parse(body.stringValue));

async function streamTo(kind: string, fields: object = {}, settings: object = {}) {
  const receiver = await startReceiver();
  const body = { name: randomUUID(), from: 'now', settings: { kind, url: receiver.url, ...settings }, ...fields };
  const { id, signingSecret } = await admin.call('POST /streams', body);
  const taken = (source: string) => receiver.taken.flatMap(recordsIn).filter((record) => record.source === source);
  const view = async () => (await admin.call('GET /streams')).items.find((stream: any) => stream.id === id);
  return { id, signingSecret, receiver, taken, view };
}

test('with writers and workers at once, and a receiver that is down for a while, all arrives once and in order', async () => {
  const { receiver, taken, view, signingSecret } = await streamTo('webhook', { from: 'beginning' });
  const healthy = await streamTo('otlp', { from: 'beginning' });
  async function traffic() {
    let writing = true;
    const writers = Array.from({ length: 4 }, async () => {
      for (let n = 0; n < 8; n++) await Promise.all([write('a', 'b'), call()]);
    });
    const workers = [1, 2].map(async () => {
      while (writing) await work();
    });
    await Promise.all(writers).finally(() => (writing = false));
    await Promise.all(workers).then(work);
  }

  await traffic();
  receiver.answer = 'drop';
  await traffic();
  receiver.answer = 503;
  moveClock(6 * MINUTE);
  await work();
  expect(await view()).toMatchObject({
    problem: expect.stringContaining('503'),
    sources: [{ waiting: 64 }, { waiting: 32 }],
  });
  expect((await db().firingAlert.findFirstOrThrow()).message).toContain('is stuck');
  expect(healthy.taken('calls')).toHaveLength(64);

  receiver.answer = 202;
  await write(...Array.from({ length: 600 }, String));
  const checkpoint = await signCheckpoint();
  moveClock(6 * MINUTE);
  await work();
  const order = { select: { seq: true }, orderBy: { seq: 'asc' } } as const;
  const seqs = (rows: { seq: bigint | number }[]) => rows.map(({ seq }) => Number(seq));
  expect(seqs(taken('trail'))).toEqual(seqs(await db().trailEvent.findMany(order)));
  expect(seqs(taken('calls'))).toEqual(seqs(await db().callEvent.findMany(order)));
  expect(parseCheckpoint(JSON.stringify(taken('checkpoints')[0]), 'It')).toEqual(checkpoint);
  for (const { raw, headers } of receiver.taken) new Webhook(signingSecret).verify(raw, headers);
  const ids = new Set(receiver.taken.flatMap(recordsIn).map(({ id }) => id));
  expect(receiver.seen.flatMap(recordsIn).filter(({ id }) => !ids.has(id))).toEqual([]);
  expect(await view()).toMatchObject({ problem: null, sources: [{ waiting: 0 }, { waiting: 0 }] });
  expect(await db().firingAlert.count()).toBe(0);
});

test('another worker takes over from one that died, which then sends nothing', async () => {
  const { taken } = await streamTo('webhook');
  const [dead] = await claimStreams();
  expect(await claimStreams()).toEqual([]);
  moveClock(MINUTE);
  const [heir] = await claimStreams();
  await serveStream(dead!);
  expect(taken('trail')).toEqual([]);
  await serveStream(heir!);
  expect(taken('trail')).toHaveLength(1);
});

test('OTLP gets its JSON form, and a call’s outcome is no repeat of its start', async () => {
  const headers = { Authorization: 'Bearer made-up' };
  const { id, receiver, taken } = await streamTo('otlp', { sources: ['calls'] }, { headers });
  const ids = { id: randomUUID(), traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) };
  await call({ ...ids, outcome: 'started' }).then(work);
  await call({ ...ids, outcome: 'denied' }).then(work);
  expect(taken('calls').map((record) => record.id)).toEqual([`call-${ids.id}-started`, `call-${ids.id}`]);
  expect(receiver.taken[1]).toMatchObject({ path: '/v1/logs', headers: { authorization: 'Bearer made-up' } });
  expect(logRecords(receiver.taken[1]!)[0]).toMatchObject({
    ...{
      traceId: ids.traceId,
      spanId: ids.spanId,
      severityNumber: 13,
      timeUnixNano: expect.stringMatching(/^\d{19}$/),
    },
    attributes: expect.arrayContaining([{ key: 'log.record.uid', value: { stringValue: `call-${ids.id}` } }]),
  });
  expect(JSON.stringify([await admin.call('GET /streams'), await admin.call('GET /events')])).not.toContain('made-up');
  expect(await admin.call(`POST /streams/${id}/tests`)).toEqual({ problem: null });
  receiver.reply = '<!DOCTYPE html>';
  expect((await admin.call(`POST /streams/${id}/tests`)).problem).toContain('web page');
});

test('a partial success is not retried, and its records wait for an admin', async () => {
  const { id, receiver, taken, view } = await streamTo('otlp');
  receiver.reply = '{"partialSuccess":{"errorMessage":"Only a warning."}}';
  await work();
  receiver.reply = '{"partialSuccess":{"rejectedLogRecords":"1"}}';
  await write('a', 'b').then(work).then(work);
  expect(await view()).toMatchObject({ rejected: 1, problem: null });
  expect([taken('trail').length, await db().firingAlert.count()]).toEqual([3, 1]);
  receiver.reply = '';
  await admin.call(`POST /streams/${id}/settlements`, { resend: true }).then(work);
  expect(taken('trail').slice(3, 5)).toEqual(taken('trail').slice(1, 3));
  expect((await view()).rejected).toBe(0);
});

test('a 413 splits the batch, and a record that is too large alone goes without its payload', async () => {
  const { receiver, taken, view } = await streamTo('webhook');
  receiver.maxBytes = 3000;
  await write(...Array.from({ length: 12 }, String), 'x'.repeat(5000), 'last').then(work);
  expect(
    taken('trail')
      .map(({ payloadOmitted }) => payloadOmitted ?? false)
      .lastIndexOf(true),
  ).toBe(13);
  expect(taken('trail')).toHaveLength(15);
  expect((await view()).rejected).toBe(1);
});

test.each([
  [{ url: 'http://siem.example.test', headers: { 'X-Key': 'k' } }, /^400.*in the clear/],
  [{ url: 'https://siem.example.test', headers: { Host: 'other' } }, /^400.*leave out/],
  [{ url: 'siem.example.test' }, /^400.*http or https/],
])('%j is refused', async (settings, refusal) => {
  expect(await admin.refused('POST /streams', { name: 'SIEM', settings: { kind: 'otlp', ...settings } })).toMatch(
    refusal,
  );
});
