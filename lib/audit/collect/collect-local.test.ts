import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { collectFrom, folderWith, tool, toolsOf, type Given } from '@/test/fixtures/collecting';
import { stdioServerSource, type StdioServerOptions } from '@/test/fixtures/stdio-server';

const tools = [tool('search')];
const source = (options: Partial<StdioServerOptions> = {}) => stdioServerSource({ tools, ...options });
const node = (...args: string[]) => ({ type: 'command', command: 'node', args });
const audit = (options: Partial<StdioServerOptions>, given?: Given, args: string[] = []) =>
  collectFrom(node(`${folderWith({ 'server.js': source(options) })}/server.js`, ...args), given);

/** A server that lists, as its tools, those of the files that it can read something from. */
const reader = (files: string[]) =>
  source({
    script: `tools = ${JSON.stringify(files)}.filter((file) => {
      try { return require('fs').readFileSync(file).length > 0; } catch { return false; }
    });`,
  });

function processesNaming(marker: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(marker);
    } catch {
      return false;
    }
  });
}

afterEach(() => void vi.unstubAllEnvs());

describe('talking to a local server', () => {
  it.each([
    ['speaks only the newest revision', { era: 'modern' }, '2026-07-28'],
    ['exits on server/discover', { script: `handlers['server/discover'] = () => process.exit(1);` }, '2025-11-25'],
    [
      'prints a banner',
      { script: `console.log('Hello {you}\\n{"level":30}'); process.stdout.write('> ');` },
      '2025-11-25',
    ],
  ] as const)('lists one that %s', async (_, options, protocolVersion) => {
    const collection = await audit(options);
    expect(toolsOf(collection)).toEqual(tools);
    expect(collection.snapshot?.listing).toMatchObject({ protocolVersion, transport: 'stdio' });
  });

  it('lists one that ignores server/discover', async () => {
    expect(toolsOf(await audit({ script: `handlers['server/discover'] = () => {};` }, { timeoutMs: 6000 }))).toEqual(
      tools,
    );
  });

  it('stops one that hangs, and its detached children', async () => {
    const marker = crypto.randomUUID();
    const script = `require('child_process').spawn('sh', ['-c', 'sleep 600; : ${marker}'], { detached: true, stdio: 'ignore' });
      handlers['tools/list'] = () => {};`;
    const auditing = audit({ script }, { timeoutMs: 3000 });
    await vi.waitFor(() => expect(processesNaming(marker)).not.toEqual([]), 3000);
    expect((await auditing).failure?.code).toBe('timeout');
    expect(processesNaming(marker)).toEqual([]);
  });

  it.each(['stdout', 'stderr'])('stops one that floods %s', async (stream) => {
    const script = `const flood = () => process.${stream}.write('x'.repeat(65536), flood); flood();
      handlers['tools/list'] = () => {};`;
    const { failure } = await audit({ script });
    expect(failure?.code).toBe('too-large');
    expect(failure?.message.length).toBeLessThan(3000);
  });

  it('shows the error output of one that lacks its key, and starts it with a placeholder', async () => {
    const { failure } = await audit({ requireEnv: 'API_KEY' });
    expect(failure?.code).toBe('exited');
    expect(failure?.message).toMatch(/--env[^]*API_KEY is required/);
    expect(toolsOf(await audit({ requireEnv: 'API_KEY' }, { envNames: ['API_KEY'] }))).toEqual(tools);
  });

  it('redacts a key in error output', async () => {
    const script = `console.error('\\x1b[31mbad', process.env.API_KEY, process.argv[2]); process.exit(1);`;
    const given = { env: { API_KEY: 'fixture-key' }, inline: { T: 'fixture-token' } };
    expect((await audit({ script }, given, ['{secret:T}'])).failure?.message).toMatch(/\nbad \[redacted] \[redacted]$/);
  });

  it('names the destination of one that needs its network', async () => {
    const script = `handlers['tools/list'] = () => require('dns').promises.lookup('api.example.test');`;
    const { failure } = await audit({ script });
    expect(failure?.code).toBe('unreachable');
    expect(failure?.message).toMatch(/reach api\.example\.test.*saved catalogue/);
  });

  it('gives it {work} and the folders that its arguments name', async () => {
    const script = `for (const arg of process.argv.slice(2)) require('fs').writeFileSync(arg.replace('--in=', '') + '/f', '');`;
    expect(toolsOf(await audit({ script }, {}, ['{work}', '/data', '--in=/Users/me/My Notes']))).toEqual(tools);
  });

  it('runs nothing when the sandbox does not work', async () => {
    const broken = folderWith({ bwrap: '#!/bin/sh\necho no namespaces >&2; exit 1' });
    for (const file of [broken, `${broken}/bwrap`]) chmodSync(file, 0o755);
    vi.stubEnv('PATH', `${broken}:${process.env.PATH}`);
    const collection = await audit({});
    expect(collection).toMatchObject({ snapshot: null, failure: { code: 'no-sandbox' } });
    expect(collection.failure?.message).toMatch(/no namespaces.*Fix: /);
  });
});

describe('launch forms', () => {
  it('runs a relative script of a package beneath a private folder, with a hoisted and a linked dependency', async () => {
    const linked = folderWith({ 'package.json': '{}', 'index.js': '' });
    const folder = folderWith({
      'node_modules/hoisted/index.js': '',
      'app/package.json': '{"name":"app","version":"1.2.3"}',
      'app/private.js': '',
      'app/src/server.js': source({ script: `require('hoisted'); require('linked'); require('../private');` }),
    });
    symlinkSync(linked, `${folder}/node_modules/linked`);
    chmodSync(`${folder}/app/private.js`, 0o600);
    const collection = await collectFrom({ ...node('app/src/server.js'), cwd: folder });
    expect(toolsOf(collection)).toEqual(tools);
    expect(collection.snapshot?.artifact).toMatchObject({ type: 'files', name: 'app', version: '1.2.3' });
  });

  it('runs a shell line', async () => {
    const args = ['-c', `cd "${folderWith({ 'server.js': source() })}" && node server.js 2>/dev/null`];
    expect(toolsOf(await collectFrom({ type: 'command', command: 'sh', args }))).toEqual(tools);
  });

  it('runs an executable script', async () => {
    const script = `${folderWith({ server: source() })}/server`;
    chmodSync(script, 0o700);
    expect(toolsOf(await collectFrom({ type: 'command', command: script }))).toEqual(tools);
  });

  it.each([{ bin: 'lib/a.js' }, { main: 'lib/a' }, { scripts: { start: 'node lib/a.js' } }])(
    'starts a folder by %o',
    async (manifest) => {
      const path = folderWith({ 'package.json': JSON.stringify(manifest), 'lib/a.js': source() });
      expect(toolsOf(await collectFrom({ type: 'folder', path }))).toEqual(tools);
    },
  );

  it('says that a folder needs building', async () => {
    const path = folderWith({ 'package.json': '{"bin":"dist/index.js"}' });
    expect((await collectFrom({ type: 'folder', path })).failure?.message).toContain('Build it first');
  });

  it.skipIf(spawnSync('python3', ['-m', 'venv', '-h']).status !== 0)(
    'runs Python, also in a virtual environment',
    async () => {
      const folder = folderWith({
        'server.py': `import json, sys
for line in sys.stdin:
    message = json.loads(line)
    result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "tools": [sys.prefix]}
    if "id" in message: print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)`,
      });
      const python = { type: 'command', command: 'python3', args: [`${folder}/server.py`] };
      expect(toolsOf(await collectFrom(python))).toHaveLength(1);
      execFileSync('python3', ['-m', 'venv', '--without-pip', `${folder}/.venv`]);
      expect(toolsOf(await collectFrom({ type: 'folder', path: folder }))).toEqual([`${folder}/.venv`]);
    },
  );
});

describe('what a local server is given', () => {
  it('refuses paths outside the allowed folders, through links too', async () => {
    const [root, outside] = [folderWith(), folderWith({ 'server.js': source() })];
    symlinkSync(outside, `${root}/link`);
    for (const launch of [
      node(`${outside}/server.js`),
      node(`${outside}/missing.js`),
      node(`${root}/link/server.js`),
      node('-e', source()),
      { ...node('-e', source()), cwd: outside },
      { type: 'folder', path: `${root}/link` },
    ]) {
      expect((await collectFrom(launch, { allowedRoots: [root], surface: 'portal' })).failure?.code).toBe(
        'path-refused',
      );
    }
    expect(toolsOf(await collectFrom(node(`${root}/link/server.js`), { allowedRoots: [outside] }))).toEqual(tools);
  });

  it.each([0o700, 0o755])('hides hidden paths, private files and neighbours (mode %i)', async (mode) => {
    const files = ['app/notes.txt', 'app/data/key', 'app/.env', 'app/.git/config', 'beside.txt'];
    const folder = folderWith(Object.fromEntries(files.map((file) => [file, 'content'])));
    symlinkSync(`${folder}/beside.txt`, `${folder}/app/link`);
    writeFileSync(`${folder}/app/server.js`, reader([...files, 'app/link'].map((file) => `${folder}/${file}`)));
    chmodSync(`${folder}/app`, mode);
    const collection = await collectFrom(node(`${folder}/app/server.js`, folder, `${folder}/app/data/key`), {
      hiddenPaths: [`${folder}/app/data`],
    });
    expect(toolsOf(collection)).toEqual([`${folder}/app/notes.txt`]);
  });

  it('never shows a whole home folder', async () => {
    const home = folderWith({ 'diary.txt': 'content', 'package.json': '{}' });
    writeFileSync(`${home}/server.js`, reader([`${home}/diary.txt`]));
    vi.stubEnv('HOME', home);
    expect(toolsOf(await collectFrom({ ...node('server.js'), cwd: home }))).toEqual([]);
  });

  it('hashes its code, but not a report saved beside it', async () => {
    const folder = folderWith({ 'server.js': source(), 'lib/helper.js': '1' });
    const hash = async () => (await collectFrom(node(`${folder}/server.js`))).snapshot!.artifact!.hash;
    const first = await hash();
    writeFileSync(`${folder}/baseline.json`, '{}');
    expect(await hash()).toBe(first);
    writeFileSync(`${folder}/lib/helper.js`, '2');
    expect(await hash()).not.toBe(first);
  });
});
