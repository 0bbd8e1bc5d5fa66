import { randomUUID } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { Credentials } from '@/lib/audit/model/launch';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { flushEvents } from '@/lib/calls/writer';
import { config } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { closedAfterTest, collectFrom, folderWith, tool, type Given } from '@/test/fixtures/collecting';
import { commitAll, serveRepository } from '@/test/fixtures/git-host';
import { buildImage, shellLayer, shellServer, startMockRegistry } from '@/test/fixtures/images';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { startNpmRegistry } from '@/test/fixtures/npm-registry';
import { stdioServerSource } from '@/test/fixtures/stdio-server';
import type { Caller } from '../callers/caller';
import type { Route } from '../route';
import { Link } from './link';
import { LOCAL_LIMITS, localUpstream } from './local';
import { egressPatterns } from './local-egress';
import type { UpstreamRequest } from './upstream';

const script = `
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const calls = {
  get: ({ url }) => fetch(url).then((response) => response.text(), () => 'failed'),
  env: ({ name }) => process.env[name],
  fork: () => require('node:child_process').spawn('sh', ['-c', 'sleep 600; :', process.argv[2]], { detached: true }).pid,
  fill: ({ megabytes }) => 'x'.repeat(megabytes * 1024 * 1024),
};
handlers['tools/call'] = async (params) => text(await calls[params.name](params.arguments));`;
const SERVER = stdioServerSource({ tools: ['get', 'env', 'fork', 'fill'].map((name) => tool(name)), script });

async function approve(source: object, given: Given = {}): Promise<Snapshot> {
  const { snapshot, failure } = await collectFrom(source, {
    cacheDir: path.join(config().dataDir, 'packages'),
    ...given,
  });
  expect(failure).toBeNull();
  return snapshot!;
}

async function localServer(given: Given = {}) {
  const [folder, mark] = [folderWith({ 'server.cjs': SERVER }), randomUUID()];
  const snapshot = await approve({ type: 'command', command: 'node', args: [`${folder}/server.cjs`, mark] }, given);
  return { folder, mark, snapshot };
}

function requestFor(snapshot: Snapshot, route: Partial<Route> = {}, env: Credentials['env'] = {}): UpstreamRequest {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  return {
    route: {
      ...{ server: { id: randomUUID(), name: 'notes' }, approval: { id: 'approval' }, policyVersion: '1' },
      ...{ snapshot, allowedRanges: ['127.0.0.1/32'], allowedRoots: [], ...route },
    } as Route,
    caller: { id: 'agent', actor: null, workload: 'agent', tenant: null, tokenId: 't', synthetic: false } as Caller,
    credentials: { env, headers: {}, inline: {} },
    signal: stop.signal,
  };
}

async function open(request: UpstreamRequest) {
  const link = await closedAfterTest(Link.open(request, {}, { notify: () => {}, ask: async () => ({}) }));
  const call = async (name: string, args = {}): Promise<string> =>
    ((await link.request('tools/call', { name, arguments: args })) as any).content[0].text;
  return { link, call };
}

function processesWith(mark: string): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'latin1').includes(mark);
    } catch {
      return false;
    }
  });
}

it('reaches approved destinations only, logs each refusal once, and leaves no process', async () => {
  const hosts: unknown[] = [];
  const { origin } = await closedAfterTest(
    listenOnLoopback(({ headers }, response) => (hosts.push(headers.host), response.end('reached'))),
  );
  const { port } = new URL(origin);
  const { folder, mark, snapshot } = await localServer({ envNames: ['NOTES_TOKEN', 'NOTES_URL'] });
  snapshot.settings.destinations = [`http://*.notes.localhost:${port}/v1 (not other.localhost)`];
  const token = 'Fixture0Token0Value';
  const request = requestFor(snapshot, { allowedRoots: [folder] }, { NOTES_TOKEN: token, UNAPPROVED: 'set' });
  const { link, call } = await open(request);

  const variables = ['NOTES_TOKEN', 'NOTES_URL', 'UNAPPROVED', 'DATABASE_URL'].map((name) => call('env', { name }));
  expect(await Promise.all(variables)).toEqual([token, 'undefined', 'undefined', 'undefined']);
  expect(await call('get', { url: `http://api.notes.localhost:${port}/` })).toBe('reached');
  for (const host of ['other.localhost', 'other.localhost', '127.0.0.1', `${token}.localhost`]) {
    expect(await call('get', { url: `http://${host}:${port}/` })).toBe('failed');
  }
  const guarded = await open({ ...request, route: { ...request.route, allowedRanges: [] } });
  expect(await guarded.call('get', { url: `http://api.notes.localhost:${port}/` })).toBe('failed');
  expect(hosts).toEqual([`api.notes.localhost:${port}`]);

  await flushEvents();
  const events = await db().callEvent.findMany({ where: { serverId: request.route.server.id } });
  expect(events.map(({ destination }) => destination).sort()).toEqual([
    `127.0.0.1:${port}`,
    '[redacted].localhost',
    `api.notes.localhost:${port}`,
    'other.localhost',
  ]);
  for (const event of events) {
    expect(event).toMatchObject({ kind: 'call', outcome: 'denied', control: 'destination-list', workload: 'agent' });
  }

  // More than a listing may send in all, then more than one message may hold.
  for (let calls = 0; calls < 2; calls++)
    expect(await guarded.call('fill', { megabytes: 9 })).toHaveLength(9 * 1024 * 1024);
  await expect(guarded.call('fill', { megabytes: 17 })).rejects.toMatchObject({ errorClass: 'connection-lost' });

  const before = processesWith(mark).length;
  await call('fork');
  expect(processesWith(mark).length).toBeGreaterThan(before);
  await link.close();
  expect(processesWith(mark)).toEqual([]);
});

it('refuses past its limits, outside the roots, without a sandbox, and once a byte has changed', async () => {
  const { folder, mark, snapshot } = await localServer();
  const request = requestFor(snapshot, { allowedRoots: [folder] });
  const usual = { ...LOCAL_LIMITS };
  onTestFinished(() => void Object.assign(LOCAL_LIMITS, usual));
  Object.assign(LOCAL_LIMITS, { all: 2, perCaller: 1 });
  const from = (id: string) => localUpstream({ ...request, caller: { ...request.caller, id } });
  const stop = new AbortController();
  const [first, second] = await Promise.all([localUpstream({ ...request, signal: stop.signal }), from('second')]);
  await expect(from('second')).rejects.toThrow('Close a session');
  await expect(from('third')).rejects.toThrow('This gateway runs 2');
  const closed = new Promise<void>((resolve) => (first.onclose = resolve));
  await first.start();
  stop.abort();
  await Promise.all([closed, second.close()]);
  expect(processesWith(mark)).toEqual([]);

  // With one place, each of these also shows that the one before gave its place back.
  await expect(localUpstream(requestFor(snapshot))).rejects.toThrow('outside the allowed folders');
  await expect(localUpstream(requestFor({ ...snapshot, artifact: null }))).rejects.toThrow('pins no code');
  const overHttp = { ...snapshot, listing: { ...snapshot.listing, transport: 'sse' as const } };
  await expect(localUpstream(requestFor(overHttp))).rejects.toThrow('HTTP mode');
  const { PATH } = process.env;
  vi.stubEnv('PATH', folder);
  await expect(localUpstream(request)).rejects.toThrow(/bubblewrap is not installed\. Fix: /);
  vi.stubEnv('PATH', PATH);
  appendFileSync(`${folder}/server.cjs`, ' ');
  await expect(localUpstream(request)).rejects.toMatchObject({ errorClass: 'artifact-changed' });
});

it('runs the approved package, commit and image after each has moved on', { tags: ['slow'] }, async () => {
  const registry = await closedAfterTest(startNpmRegistry());
  vi.stubEnv('npm_config_registry', registry.url);
  registry.publishServer({ name: 'notes', version: '1.0.0', tools: [tool('read_note')] });
  const manifest = JSON.stringify({ name: 'notes', bin: 'server.cjs' });
  const work = folderWith({
    'package.json': manifest,
    'server.cjs': stdioServerSource({ tools: [tool('read_note')] }),
  });
  commitAll(work);
  const host = await closedAfterTest(serveRepository(work));
  const imageOf = (program: string) => buildImage([shellLayer(), { serve: program }], { Cmd: ['/bin/sh', '/serve'] });
  const tags = { latest: await imageOf(shellServer('echo Notes')) };
  const images = await closedAfterTest(startMockRegistry(tags));
  const snapshots = await Promise.all([
    approve({ type: 'npm', name: 'notes' }),
    approve({ type: 'git', url: `${host.origin}/notes.git`, ref: 'main' }),
    approve({ type: 'oci', image: `${images.host}/notes:latest` }),
  ]);

  registry.publishServer({ name: 'notes', version: '1.1.0', tools: [tool('newer')] });
  writeFileSync(`${work}/server.cjs`, stdioServerSource({ tools: [tool('newer')] }));
  commitAll(work);
  tags.latest = await imageOf('exit 1');
  for (const snapshot of snapshots) {
    const { link } = await open(requestFor(snapshot));
    expect(await link.request('tools/list', {})).toMatchObject({ tools: [{ name: 'read_note' }] });
  }
});

it.each([
  ['api.example.test', 'api.example.test', 443, true],
  ['api.example.test', 'api.example.test', 22, false],
  ['api.example.test', 'api.example.test.other.test', 443, false],
  ['https://api.example.test/v1:80', 'api.example.test', 80, false],
  ['- a.example.test, b.example.test:8443', 'b.example.test', 8443, true],
  ['postgres://user@db.example.test/notes', 'db.example.test', 5432, true],
  ['{tenant}.example.test for search', 'acme.example.test', 443, true],
  ['{tenant}.example.test for search', 'search', 443, false],
  ['* api.example.test', 'other.test', 443, false],
  ['*', 'other.test', 443, true],
  ['192.0.2.0/24', '192.0.2.7', 443, true],
  ['[2001:db8::1]:8443', '2001:db8::1', 8443, true],
  ['2001:db8::1', '2001:db8::1', 443, true],
])('reads the destination %s: %s on port %i is %s', (destination, host, port, expected) => {
  expect(egressPatterns([destination]).some(({ ports, matches }) => ports.includes(port) && matches(host))).toBe(
    expected,
  );
});
