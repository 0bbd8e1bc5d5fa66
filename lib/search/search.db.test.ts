import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import type { Caller } from '@/test/portal/caller';
import { person } from '@/test/portal/caller';
import { POISONED } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { nameTools } from './name-tools';

const fleet = useFleet();

async function search(caller: Caller, q: string, kind?: string) {
  const { items } = await caller.call(`GET /search?${new URLSearchParams({ q })}`);
  return items.filter((match: any) => !kind || match.kind === kind);
}

test('finds each kind of thing, takes the query as text, and shows each role only its own', async () => {
  const { id } = await fleet.hosted({ tools: POISONED }, { name: 'Hand_book' });
  const { viewer, owner, reviewer, admin } = fleet;
  const { live } = await fleet.get(id);
  const [finding] = await fleet.findings(id);
  await owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox' });
  await reviewer.call('POST /workloads', { name: 'nightly-job', ownerId: owner.id });
  await db().containedPackage.create({
    data: { revisionId: live.id, ecosystem: 'npm', name: 'left-example', version: '1.0.0', relation: 'direct' },
  });
  await db().callEvent.create({
    data: {
      id: randomUUID(),
      at: now(),
      kind: 'call',
      source: 'gatehouse',
      synthetic: false,
      outcome: 'ok',
      serverId: id,
      traceId: 'trace-1',
    },
  });

  for (const [q, kind, path] of [
    ['D_BOOK', 'server', `/servers/${id}`],
    [id, 'server', `/servers/${id}`],
    ['hand', 'request', `/servers/${id}/review`],
    ['earc', 'tool', `/servers/${id}/tools?tool=search`],
    [finding.id, 'finding', `/findings/${finding.id}`],
    [finding.rule, 'finding', `/findings/${finding.id}`],
    [finding.rule, 'rule', `/rules/${finding.rule}`],
    ['T-EXAM', 'package', '/packages?name=left-example'],
    [live.snapshot.digest.slice(7, 19), 'snapshot', `/servers/${id}/history`],
    ['own', 'person', `/servers?ownerId=${owner.id}`],
  ]) {
    expect(await search(viewer, q, kind), `${kind} by ${q}`).toContainEqual(expect.objectContaining({ path }));
  }
  for (const q of ['', '%%%', 'H_nd', '\\', "' OR 1=1 --", '.*.*']) expect(await search(admin, q), q).toEqual([]);
  await db().finding.update({ where: { id: finding.id }, data: { message: 'It says ... a-b' } });
  expect([await search(viewer, '...'), await search(viewer, 'a-b', 'finding')]).toMatchObject([[], [{}]]);
  expect(await viewer.refused('GET /search?q=a%00')).toMatch(/^400.*NUL/);

  const everyone = [admin, reviewer, owner, await person('owner', 'Another'), viewer];
  const found = (q: string) => Promise.all(everyone.map(async (caller) => (await search(caller, q)).length));
  expect(await found('trace-1')).toEqual([1, 1, 1, 0, 0]);
  expect(await found('nightly')).toEqual([1, 1, 0, 0, 0]);
  expect(await found(viewer.email)).toEqual([1, 0, 0, 0, 0]);

  await db().snapshot.updateMany({ data: { toolNames: null } });
  expect(await search(viewer, 'save', 'tool')).toEqual([]);
  await nameTools();
  expect(await search(viewer, 'save', 'tool')).toMatchObject([{ title: 'save', detail: 'Hand_book' }]);
});

test('a decision holds what its reviewer must read, and says what was not tested', async () => {
  const { id, remote } = await fleet.deployed();
  const add = (content: object) =>
    fleet.owner.call(`POST /servers/${id}/evidence`, { title: 'Report', rows: ['dynamic-test'], ...content });
  const readings = () => db().trailEvent.count({ where: { serverId: id, type: 'evidence.read' } });
  const binary = await add({ file: { name: 'report.pdf', base64: btoa('%PDF\xff\0') } });
  const statement = await add({ statement: 'Each tool was called.' });
  expect((await fleet.reviewer.call(`GET /evidence/${binary.id}`)).text).toBeNull();
  expect(await readings()).toBe(0);
  expect((await fleet.reviewer.call(`GET /evidence/${statement.id}`)).text).toBe('Each tool was called.');
  expect(await readings()).toBe(1);
  await fleet.reviewer.call(`POST /evidence/${statement.id}/reviews`, { status: 'accepted' });

  const { untested, answers } = await fleet.decision(id);
  expect(answers).toMatchObject({ incidentContact: 'oncall@example.test', identities: [{ name: 'svc-wiki' }] });
  expect(untested.filter(({ group }: any) => group !== 'not-applicable')).toMatchObject([
    { group: 'tools', names: ['search', 'save'] },
    { group: 'code' },
    { summary: '1 criterion taken on evidence', names: ['Fresh dynamic-test evidence for this snapshot'] },
  ]);

  remote.setDown(true);
  await fleet.audit(id);
  expect((await fleet.decision(id)).untested[0]).toMatchObject({
    group: 'checks',
    summary: expect.stringContaining('did not finish'),
  });
});
