import { expect, test } from 'vitest';
import { completeEvent } from '@/lib/calls/complete-event';
import { insertEvents } from '@/lib/calls/insert-events';
import { DAY, moveClock } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { claimStreams, serveStream } from '@/lib/streams/serve-stream';
import { verifyTrail } from '@/lib/trail/verify-trail';
import { startReceiver } from '@/test/alerts/receivers';
import { REWORDED, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { byKind, RETAINED } from './kinds';
import { sweepRetention } from './sweep';

const fleet = useFleet();
const SHORTEST = byKind((kind) => RETAINED[kind].minDays);

const evidenceOf = async (id: string, kind: string): Promise<any[]> =>
  (await fleet.owner.call(`GET /servers/${id}/evidence?kind=${kind}`)).items;
const removed = (serverId: string) => db().evidence.count({ where: { serverId, ciphertext: null } });
const calls = (serverId: string, count: number) =>
  insertEvents(
    Array.from({ length: count }, () => completeEvent({ kind: 'call', outcome: 'ok', tool: 'search', serverId })),
  );

async function upload(id: string, title: string, status?: string, rows = ['destinations']) {
  const evidence = await fleet.owner.call(`POST /servers/${id}/evidence`, { title, statement: 'Checked.', rows });
  if (status) await fleet.reviewer.call(`POST /evidence/${evidence.id}/reviews`, { status });
  return evidence.id;
}

test('until periods are chosen, old runs are folded into days and nothing else goes', async () => {
  const { id, change } = await fleet.hosted();
  await change(REWORDED);
  await change(TOOLS);
  await calls(id, 120);
  const { total } = await fleet.viewer.call(`GET /servers/${id}/runs`);
  moveClock(4000 * DAY);
  await Promise.all([sweepRetention(), sweepRetention()]);

  expect((await fleet.viewer.call(`GET /servers/${id}/runs`)).total).toBe(1);
  expect((await fleet.get(id)).live.lastRun.status).toBe('complete');
  const { items } = await fleet.viewer.call(`GET /servers/${id}/run-days`);
  expect(items.reduce((sum: number, day: any) => sum + day.complete + day.superseded, 0)).toBe(total - 1);
  const swept = (await fleet.admin.call('GET /events?type=retention.swept')).items;
  expect(swept.map(({ payload }: any) => [payload.kind, payload.count])).toEqual([['runs', total - 1]]);
  expect(await fleet.admin.refused('PUT /retention', { days: { ...SHORTEST, calls: 0 } })).toMatch(/^400 days.calls/);
});

test('what an approval or a table rests on stays, and the rest reads as removed', async () => {
  await fleet.admin.call('PUT /retention', { days: SHORTEST });
  const { id, change } = await fleet.hosted();
  await change(REWORDED);
  await change(TOOLS);
  const replaced = await upload(id, 'Replaced', 'accepted');
  await upload(id, 'Approved on', 'accepted');
  await upload(id, 'Declined', 'declined');
  await fleet.approve(id, 'sandbox');
  await fleet.approve(id, 'pilot');
  await upload(id, 'Current', 'accepted');
  await upload(id, 'Pending');
  await calls(id, 130);
  moveClock(40 * DAY);
  await fleet.audit(id);
  const table = await fleet.decision(id, 'stage=production');
  const findings = await db().finding.count();
  await sweepRetention();

  expect(await fleet.decision(id, 'stage=production')).toEqual(table);
  const gone = (await evidenceOf(id, 'statement')).filter(({ removedAt }) => removedAt);
  expect(gone.map(({ title }) => title)).toEqual(['Declined', 'Replaced']);
  expect(await fleet.owner.refused(`GET /evidence/${replaced}/content`)).toMatch(/^410.*removed by retention/);
  expect(await fleet.reviewer.refused(`POST /evidence/${replaced}/reviews`, { status: 'accepted' })).toMatch(/^410/);
  const output = await evidenceOf(id, 'run');
  expect([output[0].removedAt, output.at(-1).removedAt]).toEqual([null, expect.any(String)]);
  expect(await db().callEvent.count({ where: { serverId: id } })).toBe(100);
  expect(await db().snapshot.count({ where: { serverId: id } })).toBe(1);
  expect(await db().resultSet.count({ where: { runs: { none: {} } } })).toBe(0);
  expect(await db().finding.count()).toBe(findings);
  expect(await verifyTrail()).toMatchObject({ intact: true, erasedByRetention: expect.toSatisfy((n) => n > 10) });
});

test('holds and streams keep records until they let go', async () => {
  await fleet.admin.call('PUT /retention', { days: SHORTEST });
  const receiver = await startReceiver();
  await fleet.admin.call('POST /streams', { name: 'SIEM', from: 'now', settings: { kind: 'otlp', url: receiver.url } });
  const [held, other] = [(await fleet.hosted()).id, (await fleet.hosted()).id];
  for (const id of [held, other]) await upload(id, 'Report', 'declined').then(() => calls(id, 3));
  await fleet.clear();
  const hold = (serverId: string | null) => fleet.admin.call('POST /legal-holds', { serverId, reason: 'A dispute.' });
  const release = ({ id }: { id: string }) =>
    fleet.admin.call(`POST /legal-holds/${id}/releases`, { reason: 'Settled.' });
  const [one, all] = [await hold(held), await hold(null)];
  const lost = async (serverId: string) => ({
    evidence: (await removed(serverId)) > 0,
    calls: (await db().callEvent.count({ where: { serverId } })) < 3,
    payloads: (await db().trailEvent.count({ where: { serverId, payload: null } })) > 0,
  });
  const NOTHING = { evidence: false, calls: false, payloads: false };
  const EVERYTHING = { evidence: true, calls: true, payloads: true };
  const deliver = async () => serveStream((await claimStreams())[0]!);
  moveClock(40 * DAY);

  await sweepRetention();
  expect(await lost(other)).toEqual(NOTHING);
  await release(all).then(() => sweepRetention());
  expect(await lost(other)).toEqual({ ...NOTHING, evidence: true });
  receiver.reply = '{"partialSuccess":{"rejectedLogRecords":1}}';
  await deliver().then(() => sweepRetention());
  expect(await lost(other)).toEqual({ ...NOTHING, evidence: true });
  const [stream] = (await fleet.admin.call('GET /streams')).items;
  await fleet.admin.call(`POST /streams/${stream.id}/settlements`, { resend: false }).then(() => sweepRetention());
  expect([await lost(held), await lost(other)]).toEqual([NOTHING, EVERYTHING]);
  await release(one).then(() => sweepRetention());
  expect(await lost(held)).toEqual(EVERYTHING);

  await expect(release(one)).rejects.toThrow('released already');
  expect((await fleet.admin.call('GET /events?type=hold.placed,hold.released')).total).toBe(4);
  expect((await fleet.admin.call('POST /trail-verifications')).problems).toEqual([]);
});

test('each download of evidence is in the trail, and each visit to a page that shows it', async () => {
  const { id } = await fleet.hosted();
  const evidence = await upload(id, 'Report');
  for (let n = 0; n < 2; n++) {
    await fleet.reviewer.call(`GET /evidence/${evidence}/content`);
    await fleet.reviewer.call(`GET /servers/${id}/revisions/live/access`);
  }
  const { items } = await fleet.admin.call(`GET /events?serverId=${id}&type=evidence.read,evidence.viewed`);
  expect(items.map(({ type }: any) => type)).toEqual(['evidence.read', 'evidence.viewed', 'evidence.read']);
});
