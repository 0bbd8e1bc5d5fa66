import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { GITHUB_TOKEN } from '@/test/import/samples';
import { person, send, type Caller } from '@/test/portal/caller';
import { MALFORMED } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { ROUTES } from '../routes';

const fleet = useFleet();
const fileOf = (text: string) => ({ file: { name: 'servers.csv', base64: Buffer.from(text).toString('base64') } });
const rowsOf = async (caller: Caller, route: string) =>
  parse<Record<string, string>>(await caller.call(route), { columns: true, bom: true });

test('every paged list answers as CSV, with the rows and the refusals of its JSON', async () => {
  const isPaged = ({ operation }: (typeof ROUTES)[number]) => 'nextCursor' in ((operation.reply as any).shape ?? {});
  expect(ROUTES.filter((route) => isPaged(route) && !route.sheet)).toEqual([]);
  const { id } = await fleet.hosted({ tools: MALFORMED });
  const snapshot = (await fleet.get(id)).live.snapshot.id;
  for (const { path, operation } of ROUTES.filter(({ sheet }) => sheet)) {
    const filled = path.replace('{id}', path.startsWith('/snapshots') ? snapshot : id).replace('{revision}', 'live');
    for (const caller of operation.permission === 'fleet:read' ? [fleet.viewer] : [fleet.admin, fleet.viewer]) {
      const [json, csv] = await Promise.all([
        caller.attempt(`GET ${filled}`),
        caller.attempt(`GET ${filled}?format=csv`),
      ]);
      expect(csv.status, path).toBe(json.status);
      if (csv.status !== 200) continue;
      expect(parse(csv.body).length - 1, path).toBe(json.body.total ?? (json.body.items ?? json.body.tools).length);
    }
  }
});

test('an export holds every page under the filter, in order', async () => {
  const names = Array.from({ length: 520 }, (_, number) => `=bulk ${1000 + number}`);
  await db().user.createMany({
    data: names.map((name, number) => ({
      name,
      email: `${1000 + number}@example.test`,
      role: 'viewer',
      createdAt: now(),
    })),
  });
  const rows = await rowsOf(fleet.admin, 'GET /users?q=bulk&limit=1&format=csv');
  expect(rows.map(({ Name }) => Name)).toEqual(names.map((name) => `'${name}`));

  const { headers } = await send(fleet.viewer, 'GET /servers', undefined, { accept: 'text/csv' });
  expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(headers.get('content-disposition')).toMatch(/^attachment; filename="gatehouse-servers-[\d-]+\.csv"$/);
  for (const accept of ['text/csv, application/json', 'text/csv;q=0.1, */*', 'text/csv-schema']) {
    expect((await send(fleet.viewer, 'GET /servers', undefined, { accept })).body, accept).toHaveProperty('items');
  }
  expect(await fleet.viewer.refused('GET /servers?format=xlsx')).toMatch(/^400 format: Ask for json or csv/);
  const { paths } = await fleet.viewer.call('GET /openapi.json');
  expect(paths['/findings'].get.responses[200].content['text/csv'].schema.description).toContain('Severity');
});

test('the servers export imports again as the same servers', async () => {
  const sheet = [
    'Name;Command;Working folder;Env;Owner;Vendor;Security contact;Description',
    `=trip 1;npx -p @example/notes@1.10 notes-cli --root "a b" '$x';;API_KEY=${GITHUB_TOKEN};${fleet.owner.email};-Example;+1 555;"One;\n- two"`,
    'trip 2;docker run -i -e MODE images.example.test/a:2 --fast',
    `trip 3;node "my server.js" --token ${GITHUB_TOKEN};/srv/app`,
    'trip 4;uvx notes[all]==1.2',
    'trip 6;npx "notes@>=1 <2" --fast',
    'trip 5;npx mcp-remote https://tickets.example.test/sse --transport sse-only --header X-Key:abc',
  ].join('\n');
  const imported = async (text: string) => {
    const { added, problems } = await fleet.admin.call('POST /imports', fileOf(text));
    expect([added.length, problems]).toEqual([6, []]);
    const servers = await Promise.all(added.map(({ id }: { id: string }) => fleet.get(id)));
    return servers.map(({ name, owner, publisher, incidentContact, description, live }) => ({
      ...{ name, owner, publisher, incidentContact, description },
      settings: live.settings,
    }));
  };
  const before = await imported(sheet);
  const text = await fleet.viewer.call('GET /servers?q=trip&sort=added&format=csv');
  expect(text).not.toContain(GITHUB_TOKEN);
  expect((await fleet.admin.call('POST /imports', fileOf(text))).problems[0]).toEqual({
    entry: 'row 2 (=trip 1)',
    message: 'Already in the inventory as "=trip 1".',
  });

  await db().$executeRaw`UPDATE "Revision" SET target = id`;
  await db().$executeRaw`UPDATE "Server" SET name = id`;
  expect(await imported(text)).toEqual(before);
  expect(before[0]).toMatchObject({ owner: { id: fleet.owner.id }, description: 'One;\n- two' });
});

test('owners are matched by email or name, and a stage is never granted', async () => {
  const lead = await person('owner', 'Platform Lead');
  await Promise.all([person('owner', 'Twin'), person('owner', 'Twin')]);
  const owners = [`Lead <${lead.email.toUpperCase()}>`, 'platform  lead', 'Twin', fleet.viewer.email];
  const file = fileOf(
    `Package,Owner,Stage\n${owners.map((owner, row) => `pypi:p${row},${owner},Production`).join('\n')}`,
  );

  const own = await fleet.owner.call('POST /import-previews', file);
  expect(own.servers.map(({ warnings }: any) => warnings[0])).toEqual(
    owners.map(() => expect.stringContaining('you own what you add')),
  );

  const { added, notes } = await fleet.admin.call('POST /imports', { ...file, ownerId: fleet.owner.id });
  const servers = await Promise.all(added.map(({ id }: { id: string }) => fleet.get(id)));
  expect(servers.map(({ owner, stage }) => [owner.id, stage])).toEqual(
    [lead, lead, fleet.owner, fleet.owner].map(({ id }) => [id, 'intake']),
  );
  expect(notes).toEqual(
    [/Adopt/, /^row 4 \(p2\).*2 people have/, /^row 5 \(p3\).*no active owner/].map((note) =>
      expect.stringMatching(note),
    ),
  );
});
