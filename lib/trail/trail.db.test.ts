import { expect, test } from 'vitest';
import { db } from '@/lib/platform/db';
import { sha256 } from '@/lib/platform/hash';
import { chainHash } from './append-events';
import { doWork, GATEHOUSE } from './work';

const write = (name: string) => doWork(GATEHOUSE, async (work) => work.record('token.revoked', null, { name }));

test('writers at once leave one unbroken chain, and a change that fails leaves no event', async () => {
  const failing = doWork(GATEHOUSE, async (work) => {
    work.record('token.revoked', null, { name: 'never' });
    throw new Error('The change failed.');
  });
  await Promise.all([
    expect(failing).rejects.toThrow(),
    ...Array.from({ length: 30 }, (_, n) => write(`token \0${n}`)),
  ]);

  const events = await db().trailEvent.findMany({ orderBy: { seq: 'asc' } });
  expect(events.map(({ seq }) => Number(seq))).toEqual(Array.from({ length: 30 }, (_, n) => n + 1));
  events.forEach((event, index) => {
    expect(event.payloadHash).toBe(sha256(event.payload!));
    expect(event.hash).toBe(chainHash(events[index - 1]?.hash ?? '', event));
  });
});

test('the database lets a payload be erased, and nothing else be changed', async () => {
  await write('token');
  const { trailEvent } = db();
  await expect(trailEvent.updateMany({ data: { actorName: 'Someone else' } })).rejects.toThrow('append-only');
  await expect(trailEvent.updateMany({ data: { payload: '{}' } })).rejects.toThrow('append-only');
  await expect(trailEvent.deleteMany()).rejects.toThrow('append-only');
  await expect(db().$executeRaw`TRUNCATE "TrailEvent"`).rejects.toThrow('append-only');
  expect((await trailEvent.updateMany({ where: { seq: 1 }, data: { payload: null } })).count).toBe(1);
});
