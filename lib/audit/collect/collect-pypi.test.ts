import { existsSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import type { Collection } from '@/lib/audit/model/snapshot';
import { collectFrom, folderWith, tool, toolsOf } from '@/test/fixtures/collecting';
import {
  pythonServerSource,
  startPythonIndex,
  wheelOf,
  type PythonIndex,
  type Release,
} from '@/test/fixtures/python-index';
import { parsePythonLockfile } from './pypi/lockfile';

// Each test starts pip several times.
vi.setConfig({ testTimeout: 120_000 });

const pypi = (name: string, more = {}) => ({ type: 'pypi', name, ...more });
const namesOf = (collection: Collection) => toolsOf(collection).map(({ name }) => name);
const pinOf = ({ snapshot }: Collection) => ({
  version: snapshot!.artifact!.version!,
  lockfile: snapshot!.artifact!.lockfile!,
});
const usesHelper = pythonServerSource('[helper.VERSION]', 'helper');
const server = (name: string, more: Partial<Release> = {}): Release => ({
  ...{
    name,
    version: '1.0',
    files: { 'served.py': usesHelper },
    requires: ['helper'],
    scripts: { [name]: 'served:main' },
  },
  ...more,
});
let index: PythonIndex;

const publishHelper = (version: string) =>
  index.publish({ name: 'helper', version, files: { 'helper.py': `VERSION = '${version}'` } });

function useIndex(url: string) {
  vi.stubEnv('UV_DEFAULT_INDEX', url);
  onTestFinished(() => void vi.stubEnv('UV_DEFAULT_INDEX', index.url));
}

beforeAll(async () => {
  index = await startPythonIndex();
  for (const name of Object.keys(process.env)) if (/^(PIP|UV)_/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('PIP_CONFIG_FILE', '/dev/null');
  vi.stubEnv('UV_DEFAULT_INDEX', index.url);
  publishHelper('1.0');
});
afterAll(() => index.close());

it('pins a package with its extras, and reinstalls exactly that', { tags: ['slow'] }, async () => {
  const notes = server('notes', { requires: ['helper; extra == "cli"'], metadata: ['Provides-Extra: cli'] });
  index.publish(notes);
  const [source, cacheDir] = [pypi('Notes', { extras: ['cli'], version: '>=1,<2' }), folderWith()];
  const first = await collectFrom(source, { cacheDir });
  expect(namesOf(first)).toEqual(['1.0']);
  const pin = pinOf(first);
  const { distributions } = parsePythonLockfile(pin.lockfile);
  expect(distributions).toMatchObject([{ filename: 'helper-1.0-py3-none-any.whl' }, { requires: notes.requires }]);
  expect(first.snapshot?.artifact).toMatchObject({
    type: 'pypi',
    name: 'notes',
    hash: `sha256:${distributions[1]?.sha256}`,
  });
  expect(pin.lockfile).not.toContain('127.0.0.1');

  publishHelper('1.1');
  const asked = index.requests.length;
  expect((await collectFrom(source, { cacheDir, pin })).snapshot).toEqual(first.snapshot);
  expect(index.requests).toHaveLength(asked);
  expect((await collectFrom(source, { pin })).snapshot).toEqual(first.snapshot);

  index.publish({ ...notes, files: { 'served.py': '' } });
  expect((await collectFrom(source, { pin })).failure?.message).toContain('other bytes');
});

it('falls back on a cached exact version while the index is down', { tags: ['slow'] }, async () => {
  const brief = await startPythonIndex();
  brief.publish(server('cached', { requires: [], files: { 'served.py': pythonServerSource("['search']") } }));
  useIndex(brief.url);
  const given = { cacheDir: folderWith() };
  await collectFrom(pypi('cached'), given);
  await brief.close();
  const [exact, latest] = await Promise.all([
    collectFrom(pypi('cached', { version: '1.0' }), given),
    collectFrom(pypi('cached'), given),
  ]);
  expect(namesOf(exact)).toEqual(['search']);
  expect(latest.failure?.message).toContain('cannot be reached');
});

it('builds a release without a wheel only in the sandbox', { tags: ['slow'] }, async () => {
  const marker = `${folderWith()}/ran`;
  const { filename, bytes } = wheelOf(server('built', { requires: ['helper==1.0'] }));
  const backend = `import os, shutil
os.system('touch ${marker}')
def build_wheel(folder):
    return os.path.basename(shutil.copy('${filename}', folder))`;
  index.publish({ name: 'backend', version: '1.0', files: { 'backend.py': backend } });
  const pyproject = '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"';
  index.publishSource('built', '1.0', { 'pyproject.toml': pyproject, [filename]: bytes });
  const first = await collectFrom(pypi('built'));
  expect(namesOf(first)).toEqual(['1.0']);
  const [built] = parsePythonLockfile(pinOf(first).lockfile).distributions;
  expect(built).toMatchObject({ filename: 'built-1.0.zip', builtWith: [{ name: 'backend' }] });
  expect((await collectFrom(pypi('built'), { pin: pinOf(first) })).snapshot).toEqual(first.snapshot);
  expect(existsSync(marker)).toBe(false);
});

it('explains what cannot be installed, and fetches no dependency by its address', async () => {
  index.publish(server('foreign', { requires: [`other @ ${index.origin}/elsewhere/other-1.0.zip`] }));
  const failures = await Promise.all(
    [
      pypi('foreign'),
      pypi('absent'),
      pypi('helper', { version: '9' }),
      pypi('../up'),
      pypi('a', { version: '@ file:a' }),
    ].map(async (source) => (await collectFrom(source)).failure?.message),
  );
  const causes = [
    'only packages from the index',
    'Check the name',
    'no such version',
    'not a package',
    'not a package',
  ];
  expect(failures).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(index.requests.join()).not.toContain('elsewhere');
});

it('says that the index refused, and not with which login', async () => {
  useIndex(`${index.origin.replace('//', '//reader:made-up-password@')}/locked`);
  const { failure } = await collectFrom(pypi('notes'));
  expect(failure?.message).toContain('refused the login');
  expect(failure?.message).not.toMatch(/reader|made-up/);
});

it('takes a saved catalogue without asking the index', async () => {
  const catalogue = {
    tools: [tool('a')],
    prompts: [],
    resources: [],
    resourceTemplates: [],
    instructions: null,
    serverInfo: null,
  };
  const { snapshot } = await collectFrom(pypi('absent'), { savedCatalogue: { catalogue, artifactHash: null } });
  expect(snapshot).toMatchObject({ catalogue, artifact: null });
});

it("installs a local server's dependencies outside its folder", { tags: ['slow'] }, async () => {
  const given = { cacheDir: folderWith() };
  const plain = folderWith({
    'requirements.txt': '-r base.txt',
    'base.txt': 'helper==1.0  # why',
    'server.py': usesHelper,
  });
  const project = folderWith({
    'pyproject.toml':
      '[project]\nname = "mine"\nversion = "2.0"\ndependencies = ["helper"]\nscripts = { mine = "mine:main" }',
    'uv.lock': '[[package]]\nname = "helper"\nversion = "1.0"\nsource = { registry = "https://index.example.test" }',
    'src/mine/__init__.py': usesHelper,
  });
  const [script, folder] = await Promise.all([
    collectFrom({ type: 'command', command: 'python3', args: [`${plain}/server.py`] }, given),
    collectFrom({ type: 'folder', path: project }, given),
  ]);
  const uv = { type: 'command', command: 'uv', args: ['--directory', project, 'run', 'mine'] };
  const launched = await collectFrom(uv, { ...given, pin: pinOf(folder) });
  expect([script, folder, launched].map(namesOf)).toEqual([['1.0'], ['1.0'], ['1.0']]);
  expect(launched.snapshot?.artifact).toEqual({ ...folder.snapshot?.artifact, version: '2.0' });
  expect(readdirSync(project)).toEqual(['pyproject.toml', 'src', 'uv.lock']);
});

it.each([
  ['only packages from the index', { 'requirements.txt': 'git+https://reader:made-up@example.test/other.git' }],
  [
    'only packages from the index',
    { 'pyproject.toml': '[project]\ndependencies = ["own"]\n[tool.uv.sources]\nown = { path = ".." }' },
  ],
  ['needs Python >=3.999', { 'pyproject.toml': '[project]\ndependencies = ["helper"]\nrequires-python = ">=3.999"' }],
])('tells of a folder that it %s', async (cause, files) => {
  const { failure } = await collectFrom({ type: 'folder', path: folderWith({ ...files, 'server.py': '' }) });
  expect(failure?.message).toContain(cause);
  expect(failure?.message).not.toContain('made-up');
});
