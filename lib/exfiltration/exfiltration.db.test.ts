import { expect, test } from 'vitest';
import { db } from '@/lib/platform/db';
import { pack } from '@/lib/platform/packed';
import { loadRevision } from '@/lib/runs/load-revision';
import { behaviourOf, called, carrying, probeOf, requested } from '@/test/fixtures/behaviours';
import { ADD_NUMBERS, READ_FILE, SEND_EMAIL, toolTaking, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { snapshotWith } from '@/test/fixtures/snapshots';
import { drain } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { fileTools } from './file-tools';
import { neighbourhoodOf } from './neighbourhood-of';

const fleet = useFleet();
const PATH = ['exfiltration.path'];
const reason = 'For a test.';
const found = async (id: string) =>
  (await fleet.findings(id, 'suite=exfiltration&status=open')).map(({ rule }: any) => rule);
const audited = async (id: string) => (await fleet.audit(id), found(id));
const snapshotOf = async (id: string) => `/snapshots/${(await fleet.get(id)).live.snapshot.id}`;
const classification = async (id: string) => fleet.viewer.call(`GET ${await snapshotOf(id)}/capabilities`);
const preview = (id: string, allowedTools: string[], stage = 'sandbox') =>
  fleet.viewer.call(`POST /servers/${id}/path-previews`, { stage, allowedTools });

async function inSandbox(tools: { name: string }[], allowedTools = tools.map(({ name }) => name)) {
  const server = await fleet.hosted({ tools });
  const { request, basis } = await fleet.prepare(server.id, 'sandbox');
  await fleet.reviewer.call(`POST /requests/${request.id}/approvals`, { basis, allowedTools });
  await drain();
  return server;
}

test('only the allowed tools of servers in the same stage are neighbours', async () => {
  const files = await inSandbox([READ_FILE]);
  await inSandbox([WEB_SEARCH, SEND_EMAIL], ['web_search']);
  const waiting = await fleet.hosted({ tools: [SEND_EMAIL] });
  expect([await audited(files.id), await found(waiting.id)]).toEqual([[], []]);

  const mail = await inSandbox([SEND_EMAIL]);
  expect(await audited(files.id)).toEqual(PATH);
  await fleet.reviewer.call(`POST /servers/${mail.id}/suspensions`, { reason });
  expect(await audited(files.id)).toEqual([]);
  await fleet.reviewer.call(`POST /servers/${mail.id}/reinstatements`, { reason });
  expect(await audited(files.id)).toEqual(PATH);
  await mail.change([ADD_NUMBERS]);
  expect(await audited(files.id)).toEqual([]);
});

test('later arrivals leave the inputs of a server’s results as they were', async () => {
  const files = await inSandbox([READ_FILE]);
  await inSandbox([WEB_SEARCH, SEND_EMAIL]);
  const results = async () => {
    await fleet.audit(files.id);
    return db().result.findMany({ where: { revision: { serverId: files.id } }, orderBy: { rule: 'asc' } });
  };
  const before = await results();
  await inSandbox([ADD_NUMBERS, WEB_SEARCH, SEND_EMAIL]);
  expect(await results()).toEqual(before);
});

test('a step that the sandbox proved is filed, and confirms a neighbour’s path', async () => {
  const [files, sums] = [await inSandbox([READ_FILE]), await inSandbox([ADD_NUMBERS])];
  const request = requested('https://sums.example.test/', { carried: carrying('private-record') });
  const body = pack(behaviourOf([called('add_numbers', [request], { probe: probeOf('private-record', 'Record') })]));
  const revisionId = (await fleet.get(sums.id)).live.id;
  await db().behaviour.create({ data: { revisionId, key: 'test', reuseUntil: new Date(), body } });
  await db().$transaction((tx) => fileTools(tx, sums.id));

  const observed = behaviourOf([called('read_file', [], { returned: carrying('private-record') })]);
  const around = await neighbourhoodOf(
    await loadRevision((await fleet.get(files.id)).live.id),
    snapshotWith({ tools: [READ_FILE] }),
    observed,
  );
  expect(around?.neighbours?.proven?.['sends-outward']).toMatchObject([{ tools: ['add_numbers'] }]);
});

test('look-alike names and references are found through the index', async () => {
  await inSandbox([SEND_EMAIL]);
  const other = await inSandbox([toolTaking('send_emial', 'Adds. See send_email.')]);
  const findings = await fleet.findings(other.id, 'suite=exfiltration');
  expect(findings.map(({ rule, severity }: any) => `${rule} ${severity}`)).toEqual([
    'exfiltration.name-collision medium',
    'exfiltration.cross-server-reference low',
  ]);
});

test('a finding is repaired only by a change to its own server', async () => {
  const mail = await inSandbox([SEND_EMAIL]);
  const other = await inSandbox([{ ...ADD_NUMBERS, name: 'send_emai1' }]);
  const outcome = async () => {
    await fleet.audit(other.id);
    const [{ resolution }] = await fleet.findings(other.id, 'rule=exfiltration.name-collision');
    return [resolution, await db().repair.count({ where: { serverId: other.id, suite: 'exfiltration' } })];
  };
  for (const { id } of [mail, other]) {
    await fleet.reviewer.call(`POST /servers/${id}/suspensions`, { reason });
    expect(await outcome()).toEqual(['context-changed', 0]);
    await fleet.reviewer.call(`POST /servers/${id}/reinstatements`, { reason });
    expect(await outcome()).toEqual([null, 0]);
  }
  await other.change([ADD_NUMBERS]);
  expect(await outcome()).toEqual(['repaired', 1]);
});

test('a correction is audited and in the trail, and lasts until the definition changes', async () => {
  const { id, change } = await fleet.hosted({ tools: [WEB_SEARCH, READ_FILE, SEND_EMAIL] });
  expect(await found(id)).toEqual(PATH);
  expect((await classification(id)).suggestedOutcomes).toMatchObject({ exposesData: true, steerable: true });

  const route = `POST ${await snapshotOf(id)}/corrections`;
  const body = { tool: 'read_file', capabilities: [], reason };
  await fleet.reviewer.call(route, body);
  await drain();
  expect(await fleet.findings(id, 'suite=exfiltration')).toMatchObject([{ resolution: 'context-changed' }]);
  expect((await classification(id)).suggestedOutcomes).not.toHaveProperty('exposesData');
  const { items } = await fleet.reviewer.call(`GET /events?serverId=${id}&type=tool.corrected`);
  expect(items).toMatchObject([{ payload: { tool: 'read_file', before: ['private-data'], after: [], reason } }]);

  await change([WEB_SEARCH, READ_FILE, SEND_EMAIL, ADD_NUMBERS]);
  expect((await classification(id)).tools[1]).toMatchObject({ capabilities: [], correction: { reason } });
  await change([WEB_SEARCH, { ...READ_FILE, description: 'Reads any file.' }, SEND_EMAIL]);
  expect([await found(id), (await classification(id)).tools[1].correction]).toEqual([PATH, null]);
  expect(await fleet.reviewer.refused(route, body)).toMatch(/^409.*has changed/);
});

test('a correction reaches the neighbours, and needs a reason, a real tool and an independent reviewer', async () => {
  const files = await inSandbox([READ_FILE, WEB_SEARCH]);
  const sums = await inSandbox([ADD_NUMBERS]);
  const route = `POST ${await snapshotOf(sums.id)}/corrections`;
  const body = { tool: 'add_numbers', capabilities: ['sends-outward'], reason };
  expect(await fleet.reviewer.refused(route, { ...body, reason: ' ' })).toMatch(/^400/);
  expect(await fleet.reviewer.refused(route, { ...body, tool: 'other' })).toMatch(/^400.*no tool/);
  await fleet.admin.call(`PATCH /servers/${sums.id}`, { ownerId: (await fleet.second.call('GET /me')).id });
  expect(await fleet.second.refused(route, body)).toMatch(/^403.*own/);
  await fleet.reviewer.call(route, body);
  expect(await audited(files.id)).toEqual(PATH);
});

test('the preview shows what the chosen tools would add to the target stage', async () => {
  const { id: present } = await inSandbox([WEB_SEARCH, READ_FILE]);
  const { id } = await fleet.hosted({
    tools: [SEND_EMAIL, { ...ADD_NUMBERS, name: 'read_fi1e' }, { ...ADD_NUMBERS, name: 'a\0b' }],
  });
  const { steps, first } = await preview(id, ['send_email']);
  const { name } = await fleet.get(present);
  expect(first).toBe(true);
  expect(steps.map(({ nodes }: any) => nodes)).toMatchObject([
    [{ server: name, role: 'neighbour', tools: ['web_search'] }],
    [{ server: name, role: 'neighbour', tools: ['read_file'] }],
    [{ role: 'new', tools: ['send_email'] }],
  ]);
  expect(await preview(id, ['read_fi1e', 'a\\u0000b'])).toMatchObject({
    steps: [],
    clashes: [{ tool: 'read_fi1e', likeness: 'disguised', other: { server: name, tool: 'read_file' } }],
  });
  expect(await preview(id, ['send_email', 'read_fi1e'], 'pilot')).toEqual({ steps: [], first: false, clashes: [] });
});

test('at re-approval, only paths through tools that were withheld are new', async () => {
  const tools = [WEB_SEARCH, READ_FILE, SEND_EMAIL, { ...SEND_EMAIL, name: 'send_fax' }];
  const allowed = ['web_search', 'read_file', 'send_email'];
  const { id } = await inSandbox(tools, allowed);
  expect((await preview(id, allowed)).steps).toEqual([]);
  const { steps, first } = await preview(id, [...allowed, 'send_fax']);
  expect([first, ...steps.map(({ nodes }: any) => nodes.map(({ role }: any) => role).join())]).toEqual([
    false,
    'present',
    'present',
    'new',
  ]);
});
