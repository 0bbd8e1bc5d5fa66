import { expect, onTestFinished, test } from 'vitest';
import { db } from '@/lib/platform/db';
import { startHttpServer } from '@/test/fixtures/http-server';
import { drain, rowOf, TOOLS } from '@/test/portal/fleet';
import { FULL_RECORD } from '@/test/portal/full-record';
import { useFleet } from '@/test/portal/use-fleet';

const fleet = useFleet();
const TOKEN = 'inert-Zq81xW4nLp07vTc3Rk5m';

async function everythingStored() {
  const tables = await db().$queryRaw<{ name: string }[]>`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'bullmq')`;
  const rows = await Promise.all(tables.map(({ name }) => db().$queryRawUnsafe(`SELECT t::text FROM ${name} t`)));
  return JSON.stringify(rows);
}

test('an import previews first, names the bad entry, and adds nothing the second time', async () => {
  const mcpServers = {
    time: { command: 'uvx', args: ['time-mcp'] },
    crm: { command: 'docker run -i images.example.test/crm:2' },
    broken: {},
  };
  const file = {
    name: 'mcp.json',
    base64: Buffer.from(`\ufeff${JSON.stringify({ mcpServers })}`, 'utf16le').toString('base64'),
  };
  const plan = await fleet.owner.call('POST /import-previews', { file });
  expect(plan).toMatchObject({
    servers: [{ target: 'pypi:time-mcp', existing: null }, { kind: 'image' }],
    problems: [{ entry: 'broken' }],
  });
  expect(await db().server.count()).toBe(0);

  const outcomes = await Promise.all([
    fleet.owner.call('POST /imports', { file }),
    fleet.owner.call('POST /imports', { file }),
  ]);
  expect(outcomes.flatMap(({ added }) => added.map(({ name }: any) => name)).sort()).toEqual(['crm', 'time']);
  const other = await fleet.owner.call('POST /imports', {
    text: '{"mcpServers": {"time": {"command": "uvx other-time-mcp"}}}',
  });
  expect(other.added).toMatchObject([{ name: 'time (2)' }]);
  expect(await fleet.viewer.call('GET /servers?q=TIME&kind=package')).toMatchObject({
    total: 2,
    facets: { ownerId: { [fleet.owner.id]: 2 } },
  });
});

test('a literal token is used for audits, stored sealed, shown nowhere, and a finding until it is replaced', async () => {
  const requireHeader = { name: 'Authorization', value: `Bearer ${TOKEN}` };
  const remote = await startHttpServer({ tools: TOOLS, requireHeader });
  onTestFinished(() => remote.close());
  const id = await fleet.add(
    JSON.stringify({ mcpServers: { wiki: { url: remote.url, headers: { Authorization: requireHeader.value } } } }),
  );
  const server = await fleet.get(id);
  expect(server).toMatchObject({
    toolCount: 2,
    live: { credentials: [{ name: 'Authorization', stored: true, exposed: true }] },
  });
  expect(rowOf(await fleet.decision(id), 'blockers').status).toBe('not-met');

  const [run] = (await fleet.owner.call(`GET /servers/${id}/evidence`)).items;
  const shown = [
    server,
    await fleet.owner.call(`GET /evidence/${run.id}/content`),
    await fleet.viewer.call(`GET /snapshots/${server.live.snapshot.id}`),
  ];
  const everywhere = JSON.stringify(shown) + (await everythingStored());
  expect(everywhere).not.toContain(TOKEN);
  expect(everywhere).not.toContain(Buffer.from(TOKEN).toString('hex'));

  const replace = async () => {
    await fleet.owner.call(`PUT /servers/${id}/revisions/live/credentials`, { location: 'headers', ...requireHeader });
    await drain();
    return (await fleet.findings(id))[0].status;
  };
  await fleet.owner.call(`PUT /servers/${id}/revisions/live/credentials`, {
    location: 'headers',
    ...requireHeader,
    value: null,
  });
  expect(await replace()).toBe('open');
  requireHeader.value = 'Bearer rotated-inert-value';
  expect(await replace()).toBe('resolved');
});

test('a secret typed into an edited address is taken out too', async () => {
  const { id, remote } = await fleet.hosted();
  const source = { type: 'remote', url: `${remote.url}?api_key=${TOKEN}` };
  expect((await fleet.owner.call(`PATCH /servers/${id}/revisions/live`, { source })).target).toMatch(
    /api_key=\{secret:/,
  );
  await drain();
  expect(remote.requests.some(({ url }) => url.includes(TOKEN))).toBe(true);
  expect(await everythingStored()).not.toContain(TOKEN);
});

test('loopback is refused until an admin allows it, when a server is added and at every audit', async () => {
  const { id, remote } = await fleet.hosted();
  await fleet.admin.call('PATCH /settings', { allowedRanges: [] });
  onTestFinished(() => fleet.admin.call('PATCH /settings', { allowedRanges: ['127.0.0.0/8'] }));
  expect(await fleet.owner.refused('POST /servers', { input: remote.url, name: 'again' })).toMatch(
    /^400.*Allowed networks/,
  );
  const seen = remote.requests.length;
  await fleet.audit(id);
  expect((await fleet.get(id)).live.lastRun.problemCode).toBe('address-refused');
  expect(remote.requests.length).toBe(seen);
  expect(await fleet.admin.refused('PATCH /settings', { allowedRanges: ['everything'] })).toMatch(/^400.*CIDR/);
});

test('a local command runs only from a folder that an admin lists', async () => {
  const id = await fleet.add(`node ${import.meta.filename}`);
  expect((await fleet.get(id)).live.lastRun).toMatchObject({
    problemCode: 'path-refused',
    problem: expect.stringContaining('Allowed folders'),
  });
});

test('the worksheet sets the risk tier, which only a reviewer overrides, and a stale edit is refused', async () => {
  const { id } = await fleet.hosted();
  const { version, riskTier } = await fleet.get(id);
  expect(riskTier).toBe('medium');
  const worksheet = { ...FULL_RECORD.worksheet, outcomes: { ...FULL_RECORD.worksheet.outcomes, steerable: true } };
  expect((await fleet.owner.call(`PATCH /servers/${id}`, { worksheet, version })).riskTier).toBe('high');
  expect(await fleet.owner.refused(`PATCH /servers/${id}`, { publisher: 'Example', version })).toMatch(/^409/);
  expect(await fleet.owner.refused(`PATCH /servers/${id}`, { riskTier: 'low' })).toMatch(/^403/);
  expect(await fleet.owner.refused(`PATCH /servers/${id}`, { ownerId: fleet.admin.id })).toMatch(/^403/);
  expect(await fleet.admin.refused(`PATCH /servers/${id}`, { ownerId: fleet.viewer.id })).toMatch(/^400/);

  const [event] = (await fleet.admin.call(`GET /events?serverId=${id}&type=server.changed`)).items;
  expect(event.payload.changes).toEqual([
    { field: 'worksheet.outcomes.steerable', before: false, after: true },
    { field: 'riskTier', before: 'medium', after: 'high' },
  ]);
});

test('an owner cannot lower a tier that a reviewer has raised, even an owner who is a reviewer', async () => {
  const { id } = await fleet.deployed();
  await fleet.reviewer.call(`PATCH /servers/${id}`, { riskTier: 'high' });
  const worksheet = { ...FULL_RECORD.worksheet, outcomes: { ...FULL_RECORD.worksheet.outcomes, exposesData: false } };
  expect((await fleet.owner.call(`PATCH /servers/${id}`, { worksheet })).riskTier).toBe('high');
  for (const outcomes of [{ ...FULL_RECORD.worksheet.outcomes, steerable: true }, {}, worksheet.outcomes]) {
    await fleet.owner.call(`PATCH /servers/${id}`, { worksheet: { ...worksheet, outcomes } });
  }
  expect((await fleet.get(id)).riskTier).toBe('high');
  await fleet.admin.call(`PATCH /servers/${id}`, { ownerId: fleet.second.id });
  expect(await fleet.second.refused(`PATCH /servers/${id}`, { riskTier: 'low' })).toMatch(/^403 You own/);
  expect((await fleet.reviewer.call(`PATCH /servers/${id}`, { riskTier: 'low' })).riskTier).toBe('low');
});

test('a header value that cannot be sent is refused when the server is added, too', async () => {
  const credentials = { headers: { Authorization: `Bearer ${TOKEN}\nmore` } };
  expect(await fleet.owner.refused('POST /servers', { input: 'http://127.0.0.1:1/mcp', credentials })).toMatch(
    /^400.*line break/,
  );
});

test('a header value that is pasted with a no-break space is sent without it', async () => {
  const requireHeader = { name: 'Authorization', value: `Bearer ${TOKEN}` };
  const credentials = { headers: { Authorization: `${requireHeader.value}\u00a0` } };
  const { id } = await fleet.hosted({ requireHeader }, { credentials });
  expect((await fleet.get(id)).toolCount).toBe(TOOLS.length);
});

test('evidence is refused when the snapshot that it is about has been replaced', async () => {
  const { id, change } = await fleet.hosted();
  const evidence = {
    title: 'Test',
    statement: 'Done.',
    rows: [],
    snapshotDigest: (await fleet.get(id)).live.snapshot.digest,
  };
  await fleet.owner.call(`POST /servers/${id}/evidence`, evidence);
  await change(TOOLS.slice(1));
  expect(await fleet.owner.refused(`POST /servers/${id}/evidence`, evidence)).toMatch(/^409/);
});
