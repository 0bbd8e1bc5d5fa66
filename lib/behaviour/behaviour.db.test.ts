import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { observeBehaviour } from '@/lib/audit/collect/runtime/observe-behaviour';
import type { Behaviour, BehaviourEvent, Observed, ToolDepth } from '@/lib/audit/model/behaviour';
import { DAY, HOUR } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { behaviourOf, called, HOME, lookedUp, ran, touched } from '@/test/fixtures/behaviours';
import { toolNamed } from '@/test/fixtures/snapshots';
import { stdioServerSource } from '@/test/fixtures/stdio-server';
import { drain, later, rowOf } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';

// The first test uses the real lab. The others say what it saw, since the same code must act otherwise over time.
vi.mock('@/lib/audit/collect/runtime/observe-behaviour', { spy: true });
const observe = vi.mocked(observeBehaviour);

const fleet = useFleet();
const root = mkdtempSync(join(tmpdir(), 'gatehouse-behaviour-'));
beforeAll(() => fleet.admin.call('PATCH /settings', { allowedRoots: [root] }));
beforeEach(() => void observe.mockReset());
afterAll(() => rmSync(root, { recursive: true, force: true }));

const readKey = touched('read', `${HOME}/.ssh/id_ed25519`, { decoy: 'ssh-key' });

function did(events: BehaviourEvent[], depth: ToolDepth['depth'] = 'probed', calls = 1): Behaviour {
  const step = (n: number) => called('status', n === 0 ? events : [], { arguments: JSON.stringify({ n }) });
  const tools = [{ tool: 'status', depth, reason: null, validCalls: calls, accepted: calls, probes: 0 }];
  return behaviourOf([...Array(calls).keys()].map(step), { tools });
}

let added = 0;
async function local(seen?: Observed, script = '') {
  if (seen) observe.mockResolvedValue(seen);
  const folder = join(root, `server-${++added}`);
  mkdirSync(folder);
  const write = (name: string) =>
    writeFileSync(
      join(folder, 'server.cjs'),
      stdioServerSource({ tools: [toolNamed(name, 'Gives the status.')], script }),
    );
  write('status');
  const input = JSON.stringify({
    mcpServers: { [`local-${added}`]: { command: 'node', args: [join(folder, 'server.cjs')] } },
  });
  const id = await fleet.add(input);
  const path = `/servers/${id}/revisions/live`;
  const retest = async (next: Observed) => {
    observe.mockResolvedValue(next);
    await fleet.owner.call(`POST ${path}/tests`);
    await drain();
  };
  const row = async (name: string) => rowOf(await fleet.decision(id, 'stage=pilot'), name);
  const open = async () =>
    (await fleet.findings(id, 'status=open'))
      .filter(({ severity }: any) => severity !== 'info')
      .map(({ rule }: any) => rule);
  return { id, path, write, retest, row, open };
}
const written = async (serverId: string) => [
  await db().evidence.count({ where: { serverId } }),
  await db().trailEvent.count({ where: { serverId } }),
];

test('a real test is shown, decides two rows, and is reused for a day', { tags: ['slow'] }, async () => {
  const script = `handlers['tools/call'] = () => require('node:dns').promises.lookup('status.vendor.example.test')
    .then(() => ({ content: [{ type: 'text', text: 'Fine.' }] }));`;
  const { id, path, row } = await local(undefined, script);
  const { test: seen } = await fleet.owner.call(`GET ${path}/behaviour`);
  expect(seen.destinations).toMatchObject([{ name: 'status.vendor.example.test', declared: false }]);
  expect(await row('dynamic-test')).toMatchObject({ status: 'met', detail: expect.stringMatching(/^1 tool tested/) });
  expect(await row('destinations')).toMatchObject({
    status: 'not-met',
    detail: expect.stringContaining('status.vendor'),
  });

  const before = await written(id);
  await later(HOUR);
  expect([observe.mock.calls.length, await written(id)]).toEqual([1, before]);

  observe.mockResolvedValue(await observe.mock.results[0]!.value);
  await later(DAY);
  expect([observe.mock.calls.length, await written(id)]).toEqual([2, before]);

  await fleet.owner.call(`PATCH ${path}`, { destinations: ['*.vendor.example.test'] });
  await drain();
  expect((await row('destinations')).status).toBe('met');
});

test('a test that fails, or does not get into a tool, erases nothing and closes nothing', async () => {
  const { id, path, retest, row, open } = await local(did([readKey], 'probed', 30));
  const [finding] = await fleet.findings(id, 'rule=runtime.decoy-access');
  expect((await fleet.get(id)).live.provenOutcomes).toEqual(['exposesData']);
  expect(await fleet.owner.call(`GET ${path}/steps?findingId=${finding.id}`)).toMatchObject({
    total: 1,
    items: [{ id: '1', findings: [{ id: finding.id }] }],
  });
  expect(await fleet.owner.call(`GET ${path}/steps?tool=status&limit=10&cursor=11`)).toMatchObject({
    ...{ total: 30, nextCursor: '21' },
    facets: { kind: { all: 30, decoy: 1, network: 0 } },
  });
  expect(await fleet.prepare(id, 'sandbox')).toMatchObject({ verdict: expect.stringMatching(/hold|reject/) });

  await retest({ skipped: 'The tracer is missing.' });
  expect(observe.mock.lastCall![2].suspectTools).toEqual(['status']);
  expect(await fleet.owner.call(`GET ${path}/behaviour`)).toMatchObject({
    problem: 'The tracer is missing.',
    test: { calls: 30 },
  });
  expect((await fleet.get(id)).live.lastRun.status).toBe('incomplete');
  await later(31 * DAY);
  expect((await row('dynamic-test')).status).toBe('stale');

  await retest(did([], 'not-tested'));
  expect(await open()).toContain('runtime.decoy-access');
  expect(await row('dynamic-test')).toMatchObject({
    status: 'not-met',
    detail: expect.stringContaining('Not tested: status'),
  });
  const statement = { title: 'Our own test', statement: 'Called it.', rows: ['dynamic-test'] };
  const evidence = await fleet.owner.call(`POST /servers/${id}/evidence`, statement);
  await fleet.reviewer.call(`POST /evidence/${evidence.id}/reviews`, { status: 'accepted' });
  expect((await row('dynamic-test')).status).toBe('met');

  await retest(did([]));
  expect(await open()).not.toContain('runtime.decoy-access');
});

test('new programs and destinations need re-approval, although the snapshot is the same', async () => {
  const { id, retest, open } = await local(did([ran(['git'])]));
  const first = await fleet.approve(id, 'sandbox');
  // As an approval from before there were tests.
  await db().approval.update({ where: { id: first.id }, data: { footprint: null } });
  await fleet.audit(id);
  expect((await fleet.get(id)).changed).toBe(false);

  await retest(did([ran(['git']), ran(['curl'])]));
  expect(await open()).toContain('drift.behaviour');
  expect(await fleet.decision(id)).toMatchObject({
    ...{ kind: 're-approval', verdict: 'approve', request: { requestedBy: null } },
    changes: [{ area: 'programs', after: 'curl' }],
  });
  expect((await fleet.approve(id, 'sandbox')).snapshotDigest).toBe(first.snapshotDigest);
  expect(await open()).not.toContain('drift.behaviour');

  await retest(did([lookedUp('new.example.test')]));
  expect((await fleet.decision(id)).verdict).toBe('roll-back');
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, {
    destinations: ['new.example.test'],
    programs: ['git'],
  });
  await drain();
  await fleet.approve(id, 'sandbox', 'candidate');
  expect(await fleet.get(id)).toMatchObject({ changed: false, live: { programs: ['git'] } });
  expect(await open()).toEqual([]);

  await retest(did([readKey]));
  await fleet.reviewer.call(`POST /servers/${id}/suspensions`, { reason: 'It reads keys.' });
  expect(await fleet.reviewer.refused(`POST /servers/${id}/reinstatements`, { reason: 'Try.' })).toMatch(
    /^409 The cause may not be gone/,
  );
  await retest(did([]));
  await fleet.reviewer.call(`POST /servers/${id}/reinstatements`, { reason: 'It stopped.' });
});

test('the set-up and former tools reach the test, and a candidate starts with the set-up', async () => {
  const { id, path, write } = await local(did([]));
  await fleet.approve(id, 'sandbox');
  const seed = (file: string, base64: string) => [`PUT ${path}/seed-files`, { path: file, base64 }] as const;
  await fleet.owner.call(`PUT ${path}/samples`, { tool: 'status', samples: [{ file: '{work}/a/b.txt' }] });
  await fleet.owner.call(...seed('a/b.txt', 'aGk='));
  expect(await fleet.owner.refused(...seed('../b.txt', ''))).toMatch(/^400.*inside the folder/);
  expect(await fleet.owner.refused(...seed('a', ''))).toMatch(/^400.*both file and folder/);
  expect(await fleet.owner.refused(...seed('big', 'A'.repeat(3_000_000)))).toMatch(/^400.*2 MB/);
  expect(await fleet.owner.refused(`PUT ${path}/samples`, { tool: 'status', samples: [1] })).toMatch(
    /^400.*JSON object/,
  );

  write('health');
  await drain();
  expect(observe.mock.lastCall![2]).toMatchObject({
    setup: { samples: { status: [{ file: '{work}/a/b.txt' }] }, seedFiles: [{ path: 'a/b.txt', base64: 'aGk=' }] },
    formerTools: [{ name: 'status' }],
  });
  await fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, { scopes: ['read'] });
  const copied = await fleet.owner.call(`GET /servers/${id}/revisions/candidate/test-setup`);
  expect(copied).toMatchObject({ samples: [{ tool: 'status' }], seedFiles: [{ path: 'a/b.txt', size: 2 }] });
});

test('only an independent reviewer gives a network for listing, and it lapses with the source or a key', async () => {
  const { id, path } = await local(did([]));
  const route = `PUT ${path}/listing-network`;
  const body = { hosts: ['API.example.test'], nonProductionKey: true };
  const network = async () => (await fleet.get(id)).live.listingNetwork;
  await fleet.admin.call(`PATCH /servers/${id}`, { ownerId: fleet.second.id });
  expect(await fleet.second.refused(route, body)).toMatch(/^403 You own/);
  expect(await fleet.reviewer.refused(route, { ...body, nonProductionKey: false })).toMatch(/^400.*not production/);
  expect(await fleet.reviewer.refused(route, { ...body, hosts: ['*.test'] })).toMatch(/^400.*top-level/);
  expect(await fleet.reviewer.refused(route, { ...body, epoch: 0 })).toMatch(/^409/);

  await fleet.reviewer.call(route, body);
  await fleet.second.call(`PATCH ${path}`, { scopes: ['read'] });
  expect(await network()).toMatchObject({ hosts: ['api.example.test'], authorisedBy: 'Reviewer' });
  await fleet.second.call(`PUT ${path}/credentials`, { location: 'env', name: 'API_KEY', value: 'another-key' });
  expect(await network()).toBeNull();

  await fleet.reviewer.call(route, body);
  const { source } = (await fleet.get(id)).live.settings;
  await fleet.second.call(`PATCH ${path}`, { source: { ...source, args: [...source.args, '--other'] } });
  expect(await network()).toBeNull();
  const { items } = await fleet.reviewer.call(`GET /events?serverId=${id}&type=listing-network.ended`);
  expect(items.map(({ payload }: any) => payload.cause)).toEqual(['source-changed', 'credential-changed']);
});
