import { afterEach, describe, expect, test } from 'vitest';
import { recordGatewayBeat } from '@/lib/gateway/enforcement/heartbeat';
import { after, DAY, HOUR, moveClock, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { startHttpServer } from '@/test/fixtures/http-server';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { listed, packaged, paged, remote, startRegistry } from '@/test/fixtures/registries';
import type { Caller } from '@/test/portal/caller';
import { drain, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { CLAIM_MS, claimRegistry } from './claim';
import { readDueRegistries } from './read-due';
import { answerRegistry } from './serve/answer';
import { direct } from './serve/launch';

const fleet = useFleet();
const running: { close(): Promise<void> }[] = [];

afterEach(async () => {
  // Most targets here are made up, and must not be audited.
  await db().run.deleteMany({ where: { status: 'queued' } });
  for (const { id } of await db().registry.findMany()) await fleet.admin.call(`DELETE /registries/${id}`);
  await Promise.all(running.splice(0).map((server) => server.close()));
});

async function configure(answer: Parameters<typeof startRegistry>[0], fields: object = {}, path = '') {
  const mock = await startRegistry(answer);
  running.push(mock);
  const input = { name: `Registry ${running.length}`, kind: 'mcp-registry', url: mock.origin + path, ...fields };
  const { id } = await fleet.admin.call('POST /registries', input);
  const entries = async (query = '') => (await fleet.admin.call(`GET /registries/${id}/entries?${query}`)).items;
  return {
    ...{ id, mock, input, entries },
    read: () => fleet.admin.call(`POST /registries/${id}/reads`),
    outcomes: async () =>
      Object.fromEntries((await entries()).map((one: any) => [one.name, one.problem ?? one.target])),
  };
}

const at = (name: string) => remote(`https://${name}.example.test/mcp`);
const listedNames = async () =>
  (await db().server.findMany({ where: { listed: true }, orderBy: { name: 'asc' } })).map(({ name }) => name);
const alerts = () => db().firingAlert.count({ where: { topic: 'operations' } });

describe('reading', () => {
  test('every page is read and filtered, a new server is audited, and a second read writes nothing', async () => {
    const live = await startHttpServer({ tools: TOOLS });
    running.push(live);
    const servers = [
      listed('demo', at('demo')),
      listed('old', at('old'), { status: 'deleted' }),
      listed('wiki', remote(live.url)),
    ];
    const fields = { exclude: ['*/demo'], ownerId: fleet.owner.id, credential: 'made-up' };
    const { mock, input, read, entries } = await configure(paged(servers), fields);
    const counts = { listed: 2, filtered: 1, added: 1, known: 0, problems: 0 };
    expect((await fleet.admin.call('POST /registry-previews', input)).counts).toEqual(counts);
    expect(await listedNames()).toEqual([]);

    const view = await read();
    expect(view).toMatchObject({ counts, problem: null, hasCredential: true, reading: false });
    expect(JSON.stringify([view, await fleet.admin.call('GET /events')])).not.toContain('made-up');
    expect(new Set(mock.requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer made-up']));
    const [{ server }] = await entries();
    expect(await fleet.get(server.id)).toMatchObject({
      stage: 'intake',
      covered: false,
      owner: { id: fleet.owner.id },
    });
    await drain();
    expect(await fleet.get(server.id)).toMatchObject({ covered: true, toolCount: 2 });

    const events = await db().trailEvent.count();
    expect((await read()).counts).toMatchObject({ added: 0, known: 1 });
    expect(await db().trailEvent.count()).toBe(events);
    expect(await listedNames()).toEqual(['wiki']);
  });

  test('an entry joins the record that runs the same thing, and changes nothing of it', async () => {
    const approved = await fleet.deployed();
    const add = async (input: string) => (await fleet.owner.call('POST /servers', { input })).id;
    const [notes, rejected] = [await add('pypi:Acme_Notes@1.0'), await add('https://bad.example.test/mcp/')];
    await fleet.reviewer.call(`POST /servers/${rejected}/rejections`, { reason: 'Not wanted.' });
    const before = await fleet.get(approved.id);
    const { read } = await configure(
      paged([
        listed('a', { ...packaged('npm', 'acme-a', '1.0.0'), ...remote(`${approved.remote.url}/`) }),
        listed('b', packaged('pypi', 'acme-notes', '2.0'), { isLatest: true }),
        listed('b', packaged('pypi', 'acme-older', '0.9')),
        listed('c', at('bad')),
        listed('d', at('twice')),
        listed('e', at('TWICE')),
      ]),
    );
    expect((await read()).counts).toMatchObject({ listed: 5, added: 1, known: 4 });
    expect(await fleet.get(approved.id)).toEqual(before);
    expect((await fleet.get(rejected)).stage).toBe('rejected');
    expect((await fleet.get(notes)).target).toBe('pypi:Acme_Notes@1.0');
    expect((await fleet.viewer.call(`GET /servers/${notes}/listings`)).items).toMatchObject([
      { name: 'test.example/b', target: 'pypi:acme-notes@2.0', differs: true },
    ]);
  });

  test('servers that differ only by a token in the path stay apart', async () => {
    const [one, other] = ['k3Jf9sLq0Zx7Vb2Nm5Tg8Hy1Qw4Er6Ty', 'p8Rt2vXc5Bn7Mq1Ws4Ed6Yh9Uj3Ik0Ol'].map(
      (token) => `https://hub.example.test/s/${token}/mcp`,
    );
    expect((await fleet.owner.call('POST /servers', { input: one })).target).toContain('{secret:');
    const { read } = await configure(paged([listed('one', remote(one!)), listed('other', remote(other!))]));
    expect((await read()).counts).toMatchObject({ added: 1, known: 1 });
  });

  test('a change is seen in an entry that is nested too deep to hash', async () => {
    const deep = (name: string) => () =>
      JSON.stringify({ servers: [listed('deep', { remotes: [{ ...at(name).remotes[0], extra: 'DEEP' }] })] }).replace(
        '"DEEP"',
        '['.repeat(50_000) + ']'.repeat(50_000),
      );
    const { mock, read, outcomes } = await configure(deep('before'));
    await read();
    mock.answer = deep('after');
    await read();
    expect(await outcomes()).toEqual({ 'test.example/deep': 'https://after.example.test/mcp' });
  });

  test('a bad entry spoils no other, and no secret is shown', async () => {
    const secret = 'k3Jf9sLq0Zx7Vb2Nm5Tg8Hy1';
    const { read, outcomes } = await configure(
      paged([
        null,
        listed('command', { command: 'node', args: ['server.js'] }),
        listed('path', packaged('npm', './server')),
        listed('nuget', packaged('nuget', 'Acme.Server')),
        listed('private', remote('http://10.1.2.3/mcp')),
        listed('nul\0', remote(`https://keyed.example.test/mcp?api_key=${secret}`)),
      ]),
    );
    expect((await read()).counts).toMatchObject({ added: 1, problems: 5 });
    expect(await outcomes()).toMatchObject({
      'test.example/private': expect.stringContaining('not in an allowed range'),
      'test.example/nul': 'https://keyed.example.test/mcp?api_key={secret:API_KEY}',
    });
    expect(JSON.stringify(await db().registryEntry.findMany())).not.toContain(secret);
  });

  test('a failed or suddenly empty listing alerts and removes nothing', async () => {
    const both = [listed('kept', at('kept')), listed('gone', at('gone'))];
    const { id, mock, read } = await configure(paged(both));
    await read();
    const failures: [typeof mock.answer, string][] = [
      [paged([]), 'is suddenly empty'],
      [paged([{ other: 'shape' }]), 'entries can be read'],
      [() => 401, 'Check the credential'],
      [() => '<html>Sign in</html>', 'did not answer with JSON'],
      [() => ({ error: 'busy' }), 'no list of "servers"'],
      [(url) => (url.searchParams.has('cursor') ? 500 : paged(both, 1)(url)), 'answered 500'],
      [() => ({ servers: [], metadata: { nextCursor: 'again' } }), 'same cursor twice'],
    ];
    for (const [answer, problem] of failures) {
      mock.answer = answer;
      expect((await read()).problem).toContain(problem);
      expect([await alerts(), await listedNames()]).toEqual([1, ['gone', 'kept']]);
    }

    let busy = 1;
    mock.answer = (url) => (busy-- > 0 ? 503 : paged(both.slice(0, 1))(url));
    expect((await read()).problem).toBeNull();
    expect([await alerts(), await listedNames()]).toEqual([0, ['kept']]);
    expect(await db().server.count({ where: { name: 'gone', stage: 'intake' } })).toBe(1);
    await fleet.admin.call(`PATCH /registries/${id}`, { exclude: ['*'] });
    expect((await read()).problem).toBeNull();
    expect(await listedNames()).toEqual([]);
  });

  test('ContextForge, ToolHive and a Docker catalogue', async () => {
    const forge = await configure(
      ({ pathname, searchParams }) => {
        if (pathname !== '/gateways') return 404;
        const name = searchParams.get('cursor') ?? 'first';
        const gateway = {
          id: name,
          name,
          url: `https://${name}.example.test/sse`,
          transport: 'SSE',
          authType: 'bearer',
        };
        return { gateways: [gateway], nextCursor: name === 'first' ? 'second' : null };
      },
      { kind: 'contextforge' },
    );
    const workloads = [
      { name: 'running', package: 'acme/running:1', url: 'https://hive.example.test/sse#running', status: 'running' },
      { name: 'private', package: 'uvx://acme-private@1.2', url: 'http://10.1.2.3:9000/mcp', status: 'running' },
      { name: 'stopped', package: 'acme/stopped:1', url: 'https://hive.example.test/mcp', status: 'stopped' },
    ];
    const hive = await configure(({ pathname }) => (pathname === '/api/v1beta/workloads' ? { workloads } : 404), {
      kind: 'toolhive',
    });
    const numbered = await configure(
      ({ searchParams }) => {
        const page = Number(searchParams.get('page') ?? 1);
        return { servers: [listed(`page${page}`, at(`page${page}`)).server], metadata: { page, total: 2 } };
      },
      { kind: 'toolhive' },
      '/registry/default',
    );
    const catalogue = `registry:
  files: { image: "acme/files:2", secrets: [{ name: files.key, env: FILES_KEY }], volumes: ["{{files.paths}}"] }
  hosted: { type: remote, remote: { url: "https://hosted.example.test/mcp", transport_type: streamable-http } }
  tools: { type: poci }`;
    const docker = await configure(() => catalogue, { kind: 'docker' }, '/catalog.yaml');
    await readDueRegistries(now());

    expect(await forge.outcomes()).toEqual({
      first: 'https://first.example.test/sse',
      second: 'https://second.example.test/sse',
    });
    expect(await hive.outcomes()).toEqual({
      running: 'https://hive.example.test/sse',
      private: 'pypi:acme-private@1.2',
      stopped: 'oci:acme/stopped:1',
    });
    expect(await numbered.entries()).toHaveLength(2);
    expect(await docker.outcomes()).toEqual({
      files: 'oci:acme/files:2',
      hosted: 'https://hosted.example.test/mcp',
      tools: expect.stringContaining('no "image"'),
    });
    const [files] = await docker.entries('q=files');
    expect((await fleet.get(files.server.id)).live.settings.envNames).toEqual(['FILES_KEY']);
  });

  test('two schedulers read a registry once a slot, and two registries add a server once', async () => {
    const answer = paged([listed('shared', at('shared'))]);
    const [first, second] = [await configure(answer), await configure(answer)];
    const paused = await configure(answer, { enabled: false });
    const requests = () => [first, second, paused].map(({ mock }) => mock.requests.length);
    const slot = now();
    await Promise.all([readDueRegistries(slot), readDueRegistries(slot)]);
    await readDueRegistries(slot);
    expect([requests(), await listedNames()]).toEqual([[1, 1, 0], ['shared']]);

    // As a reader that crashed would leave it.
    await claimRegistry({ id: first.id });
    await readDueRegistries(after(slot, HOUR));
    expect(requests()).toEqual([1, 2, 0]);
    moveClock(CLAIM_MS);
    await readDueRegistries(after(slot, HOUR));
    expect(requests()).toEqual([2, 2, 0]);

    await fleet.admin.call(`DELETE /registries/${first.id}`);
    expect(await listedNames()).toEqual(['shared']);
  });

  test('a hanging registry holds up no other, and a shutdown leaves it due', async () => {
    const hanging = await configure(() => null);
    await configure(paged([listed('prompt', at('prompt'))]));
    const stop = new AbortController();
    const sweep = readDueRegistries(now(), stop.signal);
    await expect.poll(listedNames, { timeout: 10_000 }).toEqual(['prompt']);
    expect(await fleet.admin.refused(`POST /registries/${hanging.id}/reads`)).toMatch(/^409 .* being read/);
    stop.abort();
    await sweep;
    expect(await db().registry.findUnique({ where: { id: hanging.id } })).toMatchObject({
      claim: null,
      dueAfter: null,
    });
    expect(await alerts()).toBe(0);
  });

  test('an address or a credential that is unsafe is refused', async () => {
    const { id } = await configure(paged([]), { credential: 'made-up' });
    const refused = (body: object) => fleet.admin.refused(`PATCH /registries/${id}`, body);
    expect(await refused({ url: 'https://other.example.test' })).toContain('for another host');
    expect(await refused({ url: 'http://other.example.test', credential: 'made-up' })).toContain('in the clear');
    expect(await refused({ url: 'https://ann:made-up@other.example.test' })).toContain('holds a secret');
    expect(await refused({ url: 'https://10.1.2.3', credential: null })).toContain('not in an allowed range');
    expect(await refused({ url: 'catalog.yaml' })).toContain('http or https');
  });
});

describe('serving', () => {
  const OFFICIAL = 'io.modelcontextprotocol.registry/official';
  const gatewayToken = async (who: Caller) => (await who.call('POST /gateway-tokens', { name: 'Editor' })).token;
  const apiToken = async (who: Caller) => (await who.call('POST /tokens', { name: 'Mirror', scopes: ['read'] })).token;

  async function ask(token: string, path = '') {
    const headers = { authorization: `Bearer ${token}` };
    const response = await answerRegistry(new Request(`http://127.0.0.1:3000/v0.1/servers${path}`, { headers }));
    return { status: response.status, ...(await response.json()) };
  }

  test('clients get the current approvals of their audience, and Gatehouse can read its own list', async () => {
    const [wiki, crm] = [await fleet.deployed({}, { name: 'docs' }), await fleet.deployed({}, { name: 'CRM (EU)' })];
    await fleet.hosted();
    const [own, whole] = [await gatewayToken(fleet.owner), await apiToken(fleet.reviewer)];
    expect((await ask('guess')).status).toBe(401);
    for (const outsider of [await gatewayToken(fleet.viewer), await apiToken(fleet.viewer)]) {
      expect((await ask(outsider, '?include_deleted=true')).servers).toEqual([]);
      expect((await ask(outsider, '/internal.gatehouse%2Fdocs/versions')).status).toBe(404);
    }

    const page = await ask(own, '?limit=1');
    expect(page.servers).toMatchObject([{ server: { name: 'internal.gatehouse/docs', ...remote(wiki.remote.url) } }]);
    const last = await ask(own, `?limit=1&cursor=${page.metadata.nextCursor}`);
    expect(last.metadata).toEqual({ count: 1 });
    const { name, version } = last.servers[0].server;
    expect(name).toMatch(/^internal\.gatehouse\/CRM-EU-\w{12}$/);
    expect((await ask(own, '?search=crm')).servers).toEqual(last.servers);
    const versions = `/${encodeURIComponent(name)}/versions`;
    expect((await ask(own, versions)).servers).toEqual(last.servers);
    for (const wanted of [version, 'latest'])
      expect(await ask(own, `${versions}/${wanted}`)).toMatchObject(last.servers[0]);
    expect((await ask(own, `${versions}/9.9.9`)).status).toBe(404);
    expect((await ask(own, '?updated_since=yesterday')).status).toBe(400);

    await recordGatewayBeat('one', 'https://gateway.example.test');
    expect((await ask(own)).servers[0].server).toMatchObject(remote('https://gateway.example.test/mcp/docs'));
    const itself = await listenOnLoopback(({ url, headers: { authorization = '' } }, response) => {
      void answerRegistry(new Request(`http://127.0.0.1${url}`, { headers: { authorization } })).then(async (reply) =>
        response.writeHead(reply.status).end(await reply.text()),
      );
    });
    running.push(itself);
    const { read } = await configure(() => 404, { url: `${itself.origin}?limit=1`, credential: whole });
    expect((await read()).counts).toEqual({ listed: 2, filtered: 0, added: 0, known: 2, problems: 0 });

    const since = `?updated_since=${now().toISOString()}`;
    expect((await ask(own, since)).servers).toEqual([]);
    await fleet.reviewer.call(`POST /servers/${crm.id}/suspensions`, { reason: 'A drill.' });
    expect((await ask(own)).metadata.count).toBe(1);
    const [withdrawn, ...others] = (await ask(own, since)).servers;
    expect([withdrawn._meta[OFFICIAL].status, withdrawn.server.remotes, others]).toEqual(['deleted', undefined, []]);

    moveClock(91 * DAY);
    expect((await ask(await apiToken(fleet.reviewer))).servers).toEqual([]);
  });

  test('with no gateway, a package is pinned to what was approved, and its secrets are left to fill in', () => {
    const launch = (source: object, artifact: object | null) =>
      direct({ settings: { source, envNames: ['KEY'], headerNames: [] }, artifact } as never, 'stdio');
    const npm = { type: 'npm', name: 'acme-wiki', version: '^1', bin: null, args: ['--key={secret:key}'] };
    expect(launch(npm, { version: '1.4.2' })).toMatchObject({
      packages: [
        {
          ...{ identifier: 'acme-wiki', version: '1.4.2', environmentVariables: [{ name: 'KEY' }] },
          packageArguments: [{ value: '--key={key}', variables: { key: { isSecret: true } } }],
        },
      ],
    });
    expect(launch(npm, null)).toEqual({});
    const image = { type: 'oci', image: 'acme/wiki:latest', runFlags: [], args: [] };
    expect(launch(image, { name: 'acme/wiki', hash: 'sha256:ab' })).toMatchObject({
      packages: [{ identifier: 'acme/wiki@sha256:ab' }],
    });
  });
});
