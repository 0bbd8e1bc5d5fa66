import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { collect } from '@/lib/audit/collect/collect';
import { givenCredentials } from '@/lib/audit/collect/local-access/given-credentials';
import { httpLaunches } from '@/lib/audit/collect/local-access/http-launches';
import { listeningIn } from '@/lib/audit/collect/network/listening';
import { probeAccess } from '@/lib/audit/collect/probe-access';
import { NO_ACCESS_SETUP } from '@/lib/audit/model/access-setup';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { LocalAccess } from '@/lib/audit/model/local-access';
import type { RuleInput } from '@/lib/audit/model/rule';
import type { Collection } from '@/lib/audit/model/snapshot';
import { folderWith, tool } from '@/test/fixtures/collecting';
import { stdioServerSource } from '@/test/fixtures/stdio-server';
import { adminToken } from './admin-token/rule';
import { inheritedCredentials } from './inherited-credentials/rule';
import { localCors } from './local-cors/rule';
import { localExposure } from './local-exposure/rule';
import { localListener } from './local-listener/rule';
import { localRebinding } from './local-rebinding/rule';
import { localSession } from './local-session/rule';

const RULES = [localRebinding, localCors, localExposure, localSession, localListener, inheritedCredentials, adminToken];
const NOT_LISTED: Collection = { snapshot: null, failure: null };

function findingsOf(source: object, given: Partial<RuleInput>) {
  const input = {
    settings: settingsSchema.parse({ source }),
    exposedSecrets: [],
    snapshot: null,
    baseline: null,
    ...given,
  };
  return RULES.flatMap((rule) => {
    const found = rule.check(input);
    return Array.isArray(found) ? found.map((finding) => ({ ...finding, is: `${rule.id} ${finding.severity}` })) : [];
  });
}
const verdicts = (...args: Parameters<typeof findingsOf>) => findingsOf(...args).map(({ is }) => is);

describe('in the sandbox', { timeout: 120_000 }, () => {
  const [folder = '', cacheDir = ''] = [1, 2].map(() =>
    realpathSync(mkdtempSync(path.join(tmpdir(), 'gatehouse-test-'))),
  );
  afterAll(() => [folder, cacheDir].forEach((made) => rmSync(made, { recursive: true, force: true })));
  beforeAll(async () => {
    const entry = 'test/fixtures/local-http-server.mjs';
    const banner = {
      js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
    };
    await build({
      entryPoints: [entry],
      outfile: `${folder}/server.mjs`,
      bundle: true,
      minify: true,
      format: 'esm',
      platform: 'node',
      banner,
    });
    writeFileSync(`${folder}/README.md`, /Usage.*/.exec(readFileSync(entry, 'utf8'))![0]);
    writeFileSync(`${folder}/package.json`, '{}');
  });

  async function audit(
    args: string[],
    env: Record<string, string>,
    { lists = false, cwd = folder, file = 'server.mjs' } = {},
  ) {
    const source = { type: 'command', command: 'node', args: [file, ...args], cwd };
    const settings = settingsSchema.parse({ source, envNames: Object.keys(env) });
    const credentials = { env, headers: {}, inline: {} };
    const subject = { name: 'notes', settings, credentials, exposedSecrets: [], savedCatalogue: null };
    const steps: string[] = [];
    const onProgress = (step: string) => void steps.push(step);
    const options = {
      cacheDir,
      timeoutMs: 60_000,
      allowedRanges: [],
      allowedRoots: 'any' as const,
      hiddenPaths: [],
      surface: 'cli' as const,
      onProgress,
    };
    const collection = lists ? await collect(subject, options) : NOT_LISTED;
    const probe = () =>
      probeAccess({ subject, collection, setup: NO_ACCESS_SETUP, identities: [], options }, ['localAccess']);
    const access = await probe();
    return { source, collection, access, probe, steps, http: (access.localAccess as LocalAccess).http };
  }

  it('lists a correct server that speaks only HTTP, finds nothing, and does not start it again', async () => {
    const { source, collection, access, http, probe, steps } = await audit(
      ['--transport', 'http'],
      {},
      { lists: true },
    );
    expect(collection.snapshot).toMatchObject({
      tools: [{ name: 'read_note' }],
      listing: { transport: 'streamable-http' },
    });
    const challenges = { rebound: { status: 403 }, sessionIds: 'unguessable' };
    expect(http).toMatchObject({
      launches: [{ listeners: [{ address: '127.0.0.1', port: 7410, path: '/v2/tools', challenges }] }],
    });
    expect(verdicts(source, access)).toEqual([]);
    expect(await probe()).toEqual(access);
    expect(steps.filter((step) => step.includes('HTTP mode'))).toHaveLength(1);
  });

  it.each([
    ['http', 'rebinding,one-client', ['auth.local-rebinding high']],
    ['sse', 'rebinding', ['auth.local-rebinding high']],
    ['http', 'origin', ['auth.local-rebinding medium']],
    ['http', 'cors', ['auth.local-cors high']],
    ['http', 'session', ['auth.local-session high']],
    ['http', 'token', []],
  ])('judges a launch with %s and “%s”', async (mode, FLAW, expected) => {
    const { source, access, http } = await audit(['--transport', mode], { FLAW });
    expect(http).toMatchObject({ launches: [{ listeners: [{ port: 7410 }] }] });
    expect(verdicts(source, access)).toEqual(expected);
  });

  it('finds a server on all interfaces, and judges a container by what it publishes', async () => {
    const { source, access } = await audit(['--transport', 'http'], { FLAW: 'exposure' });
    expect(verdicts(source, access)).toEqual(['auth.local-exposure high']);
    const asImage = (...runFlags: string[]) => verdicts({ type: 'oci', image: 'example.test/notes', runFlags }, access);
    expect(asImage('-p', '80:7410')).toEqual(['auth.local-exposure high']);
    expect([asImage(), asImage('-p', '127.0.0.1:80:7410'), asImage('-p', '7410:80')]).toEqual([[], [], []]);
  });

  it('finds a side listener and an optional mode, and opens neither on this machine', async () => {
    const ports = new Set<number>();
    const watching = setInterval(() => listeningIn(process.pid).forEach(({ port }) => ports.add(port)), 100);
    const { source, access } = await audit([], { FLAW: 'side,rebinding' }).finally(() => clearInterval(watching));
    expect(findingsOf(source, access)).toMatchObject([
      {
        is: 'auth.local-rebinding medium',
        evidence: { facts: { Launch: 'As configured, but with --transport http' } },
      },
      { is: 'auth.local-listener medium' },
    ]);
    expect([7410, 7411].filter((port) => ports.has(port))).toEqual([]);
  });

  it('asks for help when the files only suggest a launch that opens nothing', async () => {
    const script = `const given = (name) => process.argv.includes('--' + name);
      if (given('help')) console.log('Usage: notes [--' + 'port NUMBER]'), process.exit();
      if (given('port')) require('node:http').createServer((_, answer) => answer.end()).listen(7412, '127.0.0.1');`;
    const cwd = folderWith({
      'server.cjs': stdioServerSource({ tools: [tool('read_note')], script }),
      'README.md': 'Run npx notes serve to start.',
      'package.json': '{}',
    });
    expect((await audit([], {}, { cwd, file: 'server.cjs' })).http).toMatchObject({
      launches: [{ change: null }, { change: 'with serve' }, { listeners: [{ port: 7412 }] }],
    });
  });

  it('does not start a server whose files show no sign of listening', async () => {
    const cwd = folderWith({ 'server.cjs': stdioServerSource({ tools: [tool('read_note')] }), 'package.json': '{}' });
    expect((await audit([], {}, { lists: true, cwd, file: 'server.cjs' })).http).toEqual({ launches: [] });
  });
});

it.each([
  ['--transport <stdio|http>', [], 'with --transport http'],
  ['Set MCP_TRANSPORT=sse and PORT', [], 'with MCP_TRANSPORT=sse PORT=18931'],
  ['MCP_TRANSPORT=sse, PORT; ATTR_SERVER_PORT = "server.port"', [], 'with MCP_TRANSPORT=sse PORT=18931'],
  ["case 'streamableHttp':", [], 'with streamableHttp'],
  ['--port <port>', [], 'with --port 18931'],
  ['', ['--transport', 'stdio'], 'without its stdio setting'],
  ['--mode fast, see http://example.test; DB_PORT; --portable', [], undefined],
])('reads “%s” for a way to turn HTTP on', (text, args, change) => {
  expect(httpLaunches({ argv: ['server', ...args], env: {} }, text)[0]?.change).toBe(change);
});

describe('credentials', () => {
  const npm = (...args: string[]) => ({ type: 'npm', name: 'notes', args });
  const jwt = (claims: object) =>
    [{ alg: 'HS256' }, claims, 'x'].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const tail = 'A1B2C3D4'.repeat(5);

  it.each([
    ['API_TOKEN', jwt({ role: 'admin' }), 'high'],
    ['API_TOKEN', jwt({ realm_access: { roles: ['admin'] }, iat: 0, exp: 4e8 }), 'high'],
    ['ADMIN_TOKEN', jwt({ role: 'admin', iat: 0, exp: 3600 }), null],
    ['API_TOKEN', jwt({ role: 'anon' }), null],
    ['GITHUB_TOKEN', `${'ghp'}_${tail}`, 'medium'],
    ['GITHUB_TOKEN', `${'github'}_pat_${tail}`, null],
    ['AWS_ACCESS_KEY_ID', `${'AK'}IA${tail.slice(0, 16)}`, 'medium'],
    ['AWS_ACCESS_KEY_ID', `${'AS'}IA${tail.slice(0, 16)}`, null],
    ['DB_SERVICE_ROLE_KEY', tail, 'medium'],
    ['WEATHER_API_KEY', tail, null],
  ])('judges %s, case %#, and keeps no value', (name, value, severity) => {
    const env = { [name]: value, ADMIN_EMAIL: 'a@example.test', ROOT_DIR: '/data' };
    const credentials = givenCredentials(settingsSchema.parse({ source: npm() }), { env, headers: {}, inline: {} });
    expect(credentials.map((one) => one.name)).toEqual([name]);
    expect(JSON.stringify(credentials)).not.toContain(value.slice(-12));
    const graded = severity ? [`auth.admin-token ${severity}`] : [];
    expect(verdicts(npm(), { localAccess: { credentials } })).toEqual(['auth.inherited-credentials info', ...graded]);
  });

  it.each([
    [npm('~/notes', '~/.ssh'), ['medium']],
    [npm('--kubeconfig=~/.kube/config'), ['info']],
    [npm('~/notes.aws', '~/.sshd'), []],
    [
      { type: 'oci', image: 'example.test/notes', runFlags: ['--env-file', '.env', '-v', '~/.aws:/aws:ro'] },
      ['low', 'info'],
    ],
  ])('lists what launch %# passes through', (source, severities) => {
    expect(findingsOf(source, { localAccess: { credentials: [] } }).map(({ severity }) => severity)).toEqual(
      severities,
    );
  });

  it('lists an ambient credential that it was seen to read, as info', () => {
    const file = '/sandbox/home/.aws/credentials';
    const event = { type: 'file', access: 'read', path: file, realPath: file, ok: true, decoy: 'cloud-credentials' };
    const behaviour: any = { steps: [{ phase: 'start-up', call: null, events: [event] }] };
    expect(findingsOf(npm(), { localAccess: { credentials: [] }, behaviour })).toMatchObject([
      { severity: 'info', evidence: { facts: { Files: '~/.aws/credentials' } } },
    ]);
  });
});
