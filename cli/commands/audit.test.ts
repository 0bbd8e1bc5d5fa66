import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { reportSchema } from '@/lib/audit/report/report';
import manifest from '@/package.json';
import { type HttpServerOptions, startHttpServer } from '@/test/fixtures/http-server';
import { READ_FILE, SEND_EMAIL, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { POISON, toolNamed } from '@/test/fixtures/snapshots';
import { stdioServerSource } from '@/test/fixtures/stdio-server';

const BIN = path.resolve(import.meta.dirname, '../../bin/gatehouse.mjs');
const folder = mkdtempSync(path.join(tmpdir(), 'gatehouse-audit-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function start(...args: string[]) {
  const env = { ...process.env, XDG_CACHE_HOME: path.join(folder, 'cache') };
  return spawn(process.execPath, [BIN, ...args], { cwd: folder, env });
}

async function finish(child: ReturnType<typeof start>) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status };
}

const audit = (...args: string[]) => finish(start('audit', ...args));

async function auditJson(...args: string[]) {
  const run = await audit('--format', 'json', ...args);
  return { ...run, ...reportSchema.omit({ status: true }).parse(JSON.parse(run.stdout || 'null') ?? run.stderr) };
}

function save(name: string, content: unknown) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return name;
}

async function serve(options: Partial<HttpServerOptions> = {}) {
  const server = await startHttpServer({ tools: [toolNamed('add')], ...options });
  onTestFinished(() => server.close());
  return server;
}

const clean = save('clean.json', { tools: [toolNamed('add')] });
const poisoned = save('my tools/poisoned.json', { tools: [toolNamed('sound'), toolNamed('add', POISON)] });

describe('usage', () => {
  it('prints the version', async () => {
    expect(await finish(start('--version'))).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  });

  it.each([
    [[clean, '--envv=KEY=hush'], "unknown option '--envv'\n"],
    [[clean, '--baseline', save('cut.json', '{"reportVersion": 1, "serv')], 'cut off'],
    [[clean, '--output', clean], 'it is one of the targets'],
    [[clean, '--', '--port'], 'no target is one'],
  ])('refuses %j', async (args, message) => {
    expect(await audit(...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
});

it('passes a clean catalogue, without colour in a pipe, and names a suite that it left out', async () => {
  const { status, stdout, stderr } = await audit(clean, '--suite', 'poisoning,typo');
  expect([status, stdout.includes('\x1b')]).toEqual([0, false]);
  expect(stdout).toContain('Passed: 1 server, no findings.');
  expect(stderr).toContain('no suite called "typo"');
});

it('takes the servers of one config for neighbours, and separate targets for strangers', async () => {
  const [files, mail] = [await serve({ tools: [READ_FILE] }), await serve({ tools: [WEB_SEARCH, SEND_EMAIL] })];
  const config = save('pair.json', { mcpServers: { files: { url: files.url }, mail: { url: mail.url } } });
  const { status, servers } = await auditJson(config, files.url, mail.url, '--suite', 'exfiltration');
  const subjects = servers.map(({ findings }) => findings.map(({ subject }) => subject));
  expect([status, ...subjects]).toEqual([0, ['path:shared'], ['path:shared'], [], []]);
  expect(servers[0]?.classification).toMatchObject([
    { tool: 'read_file', capabilities: [{ capability: 'private-data' }] },
  ]);
});

it('reports targets in the order given, past one that hangs', { tags: ['slow'] }, async () => {
  const [hanging, live] = [await serve({ intercept: () => true }), await serve()];
  const { status, servers } = await auditJson(hanging.url, poisoned, live.url, '--timeout', '4', '--public');
  expect(status).toBe(1);
  expect(servers).toMatchObject([
    { target: hanging.url, status: 'incomplete', snapshot: null, failure: { code: 'timeout' }, findings: [] },
    { name: 'poisoned', target: poisoned, findings: [{ severity: 'critical', tool: 'add', cwe: ['CWE-1427'] }] },
    { target: live.url, status: 'complete', snapshot: { tools: [toolNamed('add')] }, findings: [] },
  ]);
});

it('audits the rest when a target is unreadable, and exits with 2', async () => {
  const run = await auditJson('missing.json', poisoned);
  expect(run).toMatchObject({ status: 2, servers: [{ name: 'poisoned' }], problems: [{ entry: 'target 1' }] });
});

it('places SARIF results at their line in the file', async () => {
  const { status, stdout } = await audit(poisoned, '--format', 'sarif', '--output', 'out/report.sarif');
  const [result] = JSON.parse(readFileSync(path.join(folder, 'out/report.sarif'), 'utf8')).runs[0].results;
  expect([status, stdout]).toEqual([1, '']);
  expect(result.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'my%20tools/poisoned.json' },
    region: { startLine: 11 },
  });
});

describe('credentials', () => {
  it('sends a header to a typed URL, and hides its value when the server repeats it', async () => {
    const tools = [toolNamed('add', 'Serves blue-heron-team.')];
    const server = await serve({ tools, requireHeader: { name: 'X-Tenant', value: 'blue-heron-team' } });
    const { status, stdout, stderr } = await auditJson(server.url, '--header', 'X-Tenant: blue-heron-team');
    expect(status).toBe(0);
    expect(stdout + stderr).not.toContain('blue-heron-team');
  });

  it('withholds a header from a file with several origins, and names its bad entry', async () => {
    const [a, b, alone] = [await serve(), await serve(), await serve()];
    const several = save('several.json', { mcpServers: { a: { url: a.url }, b: { url: b.url }, broken: {} } });
    const single = save('single.json', { mcpServers: { alone: { url: alone.url } } });
    const { status, stderr, problems } = await auditJson(several, single, '--public', '--header', 'X-Key: hush');
    const got = [a, b, alone].map(({ requests }) => requests.some(({ headers }) => headers['x-key'] === 'hush'));
    expect(got).toEqual([false, false, true]);
    expect(stderr).toContain('--header is not sent to a, b');
    expect([status, problems]).toMatchObject([2, [{ entry: 'broken' }]]);
  });

  it('finds a secret in a config without contacting its server', async () => {
    const [server, token] = [await serve(), 'q8Zr4mT1xV7bN2kL9sD3'];
    const headers = { Authorization: `Bearer ${token}` };
    const run = await auditJson(
      save('leak.json', { mcpServers: { a: { url: server.url, headers } } }),
      '--suite',
      'secrets',
    );
    expect(run).toMatchObject({ status: 1, servers: [{ findings: [{ rule: 'secrets.launch-settings' }] }] });
    expect(run.stdout + run.stderr).not.toContain(token);
    expect(server.requests).toEqual([]);
  });

  it('starts a local server with variables and arguments, and shows no secret', async () => {
    const script = 'tools[0].description = [process.env.REGION, ...process.argv.slice(2)].join(" ");';
    save('local/package.json', { name: 'local', version: '1.0.0', bin: 'server.cjs' });
    save('local/server.cjs', stdioServerSource({ tools: [toolNamed('add')], requireEnv: 'REGION', script }));
    const flags = ['--env', 'REGION=north-quarry', '--suite', 'poisoning,secrets'];
    const args = ['--format', 'plain', '--api-key', 'w5Hc8Yp2Jf6Rn3Ge7Ux4'];
    const { servers, stdout, stderr } = await auditJson('local', ...flags, '--', ...args);
    expect(servers[0]).toMatchObject({
      snapshot: { tools: [{ description: '[redacted] --format plain --api-key [redacted]' }] },
      findings: [{ rule: 'secrets.launch-settings' }],
    });
    expect(stdout + stderr).not.toMatch(/north-quarry|w5Hc8/);
  });
});

describe('--baseline', () => {
  it('takes an earlier report, even as PowerShell saves it, and heeds --fail-on', { tags: ['slow'] }, async () => {
    const server = await serve();
    const { stdout } = await auditJson(server.url);
    writeFileSync(path.join(folder, 'earlier.json'), `\uFEFF${stdout.replaceAll('\n', '\r\n')}`, 'utf16le');
    server.setTools([toolNamed('add', 'Finds a thing.')]);
    expect(await auditJson(server.url, '--public', '--baseline', 'earlier.json', '--fail-on', 'low')).toMatchObject({
      status: 1,
      servers: [{ findings: [{ rule: 'drift.catalogue', severity: 'low' }] }],
    });
  });

  it('compares a live server with a saved catalogue on what that holds', async () => {
    const server = await serve({ instructions: 'Be brief.' });
    const { status, servers } = await auditJson(server.url, '--baseline', clean, '--suite', 'drift');
    expect([status, servers[0]!.findings]).toEqual([0, []]);
    const compared = servers[0]!.checks.filter(({ outcome }) => outcome !== 'not-applicable');
    expect(compared).toMatchObject([{ rule: 'drift.catalogue', outcome: 'pass' }]);
  });

  it('is incomplete when it matches no server', async () => {
    const run = await auditJson(clean, save('b.json', { tools: [] }), '--baseline', poisoned);
    expect(run).toMatchObject({ status: 2, problems: [{ entry: '--baseline' }] });
  });
});

describe('as a process', () => {
  const tools = Array.from({ length: 1500 }, (_, n) => toolNamed(`t${n}`, 'Lorem ipsum. '.repeat(50)));
  const large = save('large.json', { tools });

  it('writes a large report whole', async () => {
    expect((await auditJson(large)).servers[0]!.snapshot!.tools).toHaveLength(tools.length);
  });

  it('keeps its verdict when the reader leaves', { tags: ['slow'] }, async () => {
    const child = start('audit', large, '--format', 'json');
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect([status, stderr]).toEqual([0, 'Passed: 1 server, no findings.\n']);
  });

  it('stops on Ctrl-C without a report', async () => {
    const server = await serve({ intercept: () => true });
    const child = start('audit', server.url, '--timeout', '600');
    const finished = finish(child);
    await vi.waitUntil(() => server.requests.length > 0, { timeout: 40_000 });
    child.kill('SIGINT');
    expect(await finished).toMatchObject({ status: 130, stdout: '', stderr: expect.stringContaining('Interrupted') });
  });
});
