import { existsSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { closedAfterTest, collectFrom, folderWith, tool, toolsOf } from '@/test/fixtures/collecting';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { startNpmRegistry, type NpmRegistry } from '@/test/fixtures/npm-registry';
import { stdioServerSource } from '@/test/fixtures/stdio-server';

const tools = [tool('search')];
const npm = (name: string, more = {}) => ({ type: 'npm', name, ...more });
const usesHelper = { manifest: { dependencies: { helper: '^1.0.0' } }, script: `tools = [require('helper')];` };
let registry: NpmRegistry;

const publishHelper = (version: string) =>
  registry.publishPackage({ name: 'helper', version, files: { 'index.js': `module.exports = '${version}';` } });

beforeAll(async () => {
  registry = await startNpmRegistry();
  vi.stubEnv('npm_config_registry', registry.url);
  publishHelper('1.0.0');
});
afterAll(() => registry.close());

it('pins what it resolved, and reinstalls exactly that', async () => {
  registry.publishServer({ name: '@fixture/pinned', version: '1.0.0', tools, ...usesHelper });
  const cacheDir = folderWith();
  const [first, racing] = await Promise.all([
    collectFrom(npm('@fixture/pinned'), { cacheDir }),
    collectFrom(npm('@fixture/pinned', { version: '^1' }), { cacheDir }),
  ]);
  expect([toolsOf(first), toolsOf(racing)]).toEqual([['1.0.0'], ['1.0.0']]);
  const artifact = first.snapshot!.artifact!;
  expect(artifact).toMatchObject({ type: 'npm', version: '1.0.0', hash: expect.stringMatching(/^sha512-/) });
  expect(artifact.lockfile).not.toContain('127.0.0.1');
  expect(racing.snapshot?.artifact).toEqual(artifact);
  expect(readdirSync(`${cacheDir}/packages`)).toHaveLength(1);

  publishHelper('1.1.0');
  const pin = { version: '1.0.0', lockfile: artifact.lockfile! };
  const asked = registry.requests.length;
  expect((await collectFrom(npm('@fixture/pinned'), { cacheDir, pin })).snapshot).toEqual(first.snapshot);
  expect(registry.requests).toHaveLength(asked);
  expect((await collectFrom(npm('@fixture/pinned'), { pin })).snapshot).toEqual(first.snapshot);

  registry.publishServer({
    name: '@fixture/pinned',
    version: '1.0.0',
    tools: ['replaced'],
    manifest: usesHelper.manifest,
  });
  expect((await collectFrom(npm('@fixture/pinned'), { pin })).failure?.message).toContain('other bytes');
});

it('keeps install time apart from the deadline, and shows progress', { tags: ['slow'] }, async () => {
  registry.publishServer({ name: 'slow', version: '1.0.0', tools });
  registry.setDelay(2500);
  const steps: string[] = [];
  const collection = await collectFrom(npm('slow'), { timeoutMs: 2500, onProgress: (step) => steps.push(step) });
  registry.setDelay(0);
  expect(toolsOf(collection)).toEqual(tools);
  expect(steps).toEqual(expect.arrayContaining(['Resolving slow@latest', 'Installing slow@1.0.0', 'Listing tools']));
});

it('falls back on a cached exact version while the registry is down', { tags: ['slow'] }, async () => {
  const brief = await startNpmRegistry();
  brief.publishServer({ name: 'cached', version: '1.0.0', tools });
  vi.stubEnv('npm_config_registry', brief.url);
  onTestFinished(() => void vi.stubEnv('npm_config_registry', registry.url));
  const given = { cacheDir: folderWith() };
  await collectFrom(npm('cached'), given);
  await brief.close();
  expect(toolsOf(await collectFrom(npm('cached', { version: '1.0.0' }), given))).toEqual(tools);
});

it('runs install scripts only in the sandbox', async () => {
  const marker = `${folderWith()}/ran`;
  const postinstall = `touch ${marker}; echo "module.exports = '$HOME'" > built.js`;
  const script = `tools = [require('./built')];`;
  registry.publishServer({ name: 'built', version: '1.0.0', tools, script, manifest: { scripts: { postinstall } } });
  expect(toolsOf(await collectFrom(npm('built')))).toEqual(['/sandbox/home']);
  expect(existsSync(marker)).toBe(false);
});

it('refuses dependencies that are not from the registry, without reaching for them', async () => {
  const reached = vi.fn((_, response) => response.writeHead(404).end());
  const { origin } = await closedAfterTest(listenOnLoopback(reached));
  const local = folderWith({ 'package.json': '{"name":"other","version":"1.0.0"}' });
  const refusals = [`${origin}/other.tgz`, `git+${origin}/other.git`, `file:${local}`].map(async (other, index) => {
    registry.publishServer({ name: `foreign${index}`, version: '1.0.0', tools, manifest: { dependencies: { other } } });
    return (await collectFrom(npm(`foreign${index}`))).failure?.message;
  });
  for (const message of await Promise.all(refusals)) expect(message).toContain('only registry packages');
  expect(reached).not.toHaveBeenCalled();
});

it('installs a package with a bundle, a shrinkwrap and an optional local dependency', { tags: ['slow'] }, async () => {
  const { integrity, tarball: resolved } = (await (await fetch(`${registry.url}helper`)).json()).versions['1.0.0'].dist;
  const packages = {
    '': { dependencies: { helper: '*' } },
    'node_modules/helper': { version: '1.0.0', integrity, resolved },
  };
  registry.publishServer({
    name: 'wrapped',
    version: '1.0.0',
    tools,
    script: `tools = [require('helper'), require('inner/package.json').name];`,
    manifest: {
      _hasShrinkwrap: true,
      dependencies: { helper: '*', inner: '1.0.0' },
      bundleDependencies: ['inner'],
      optionalDependencies: { other: 'file:../other' },
    },
    files: {
      'npm-shrinkwrap.json': JSON.stringify({ lockfileVersion: 3, packages }),
      'node_modules/inner/package.json': '{"name":"inner","version":"1.0.0"}',
    },
  });
  expect(toolsOf(await collectFrom(npm('wrapped')))).toEqual(['1.0.0', 'inner']);
});

it.each([npm('../up'), npm('--global'), npm('a', { version: 'file:..' }), npm('a', { version: 'owner/repo' })])(
  'refuses %o before npm sees it',
  async (source) => expect((await collectFrom(source)).failure?.message).toContain('not a registry package'),
);

it('says when a server that exits asks for another Node', { tags: ['slow'] }, async () => {
  const publish = (name: string, node: string, script: string) =>
    registry.publishServer({ name, version: '1.0.0', tools, manifest: { engines: { node } }, script });
  publish('ahead', '>=99', `require('node:from-the-future');`);
  publish('hopeful', '>=99', '');
  publish('broken', '>=18', 'process.exit(1);');
  const steps: string[] = [];
  const [ahead, hopeful, broken] = await Promise.all(
    ['ahead', 'hopeful', 'broken'].map((name) => collectFrom(npm(name), { onProgress: (step) => steps.push(step) })),
  );
  expect(ahead!.failure?.message).toMatch(/^The server asks for Node >=99, .* Run Gatehouse on a Node that suits it/);
  expect(steps.join()).not.toContain('was released');
  expect(toolsOf(hopeful!)).toEqual(tools);
  expect(broken!.failure?.message).toMatch(/^The server exited/);
});

it('explains a name that the registry does not have', async () => {
  const { failure } = await collectFrom(npm('absent'));
  expect(failure).toMatchObject({ code: 'install-failed', message: expect.stringContaining('Check the name') });
});

it('takes a saved catalogue only for the artifact that it was saved from', async () => {
  registry.publishServer({ name: 'saved', version: '1.0.0', tools: [] });
  const catalogue = { tools, prompts: [], resources: [], resourceTemplates: [], instructions: null, serverInfo: null };
  const { snapshot } = await collectFrom(npm('saved'), { savedCatalogue: { catalogue, artifactHash: null } });
  const { hash, lockfile } = snapshot!.artifact!;
  const pin = { version: '1.0.0', lockfile: lockfile! };
  const savedCatalogue = { catalogue, artifactHash: hash };
  expect(toolsOf(await collectFrom(npm('saved'), { savedCatalogue, pin }))).toEqual(tools);
  registry.publishServer({ name: 'saved', version: '1.0.1', tools: [] });
  const newer = await collectFrom(npm('saved', { version: '1.0.1' }), { savedCatalogue, pin });
  expect(newer).toMatchObject({ snapshot: null, failure: { message: expect.stringContaining(hash) } });
});

it("installs a fresh checkout's dependencies outside its folder", async () => {
  const path = folderWith({
    'package.json': '{"dependencies":{"helper":"1.0.0"}}',
    'index.js': stdioServerSource({ tools, script: usesHelper.script }),
  });
  expect(toolsOf(await collectFrom({ type: 'folder', path }))).toEqual(['1.0.0']);
  expect(readdirSync(path)).toEqual(['index.js', 'package.json']);
});

it(
  "takes the release day's dependencies when today's lose the schemas, and keeps to them",
  { tags: ['slow'] },
  async () => {
    const converter = (version: string, time: string, inputSchema: object) => {
      const files = { 'index.js': `module.exports = ${JSON.stringify({ ...tools[0], inputSchema })};` };
      registry.publishPackage({ name: 'converter', version, time, files });
    };
    converter('1.0.0', '2024-01-01T00:00:00Z', { type: 'object' });
    converter('2.0.0', '2024-06-01T00:00:00Z', {});
    const [manifest, script] = [{ dependencies: { converter: '*' } }, `tools = [require('converter')];`];
    registry.publishServer({ name: 'aged', version: '1.0.0', time: '2024-02-01T00:00:00Z', tools, manifest, script });
    const [source, cacheDir] = [npm('aged', { version: '1.0.0' }), folderWith()];
    const first = await collectFrom(source, { cacheDir });
    expect(toolsOf(first)).toEqual(tools);
    const { artifact, digest } = first.snapshot!;
    expect(artifact?.resolvedAsOf).toBe('2024-02-01');

    const asked = registry.requests.length;
    expect((await collectFrom(source, { cacheDir })).snapshot).toEqual(first.snapshot);
    expect(registry.requests).toHaveLength(asked);
    const pin = { version: '1.0.0', lockfile: artifact!.lockfile! };
    expect((await collectFrom(source, { pin })).snapshot?.digest).toBe(digest);
  },
);
