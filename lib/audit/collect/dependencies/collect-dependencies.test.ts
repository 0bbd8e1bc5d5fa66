import { Spec, Validation } from '@cyclonedx/cyclonedx-library';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { chainsOf, dependenciesSchema, labelOf, packageKey, type Dependencies } from '@/lib/audit/model/dependencies';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { Artifact } from '@/lib/audit/model/snapshot';
import { toCycloneDx } from '@/lib/audit/sbom/cyclonedx';
import { readSbom } from '@/lib/audit/sbom/read-sbom';
import { folderWith } from '@/test/fixtures/collecting';
import { dependency, treeWith } from '@/test/fixtures/dependency-trees';
import { inspectOptions } from '@/test/fixtures/inspect-options';
import { folderContents } from '../contents/folder-contents';
import type { InspectContext } from '../inspect-context';
import { collectDependencies } from './collect-dependencies';
import { flatten } from './tree/graph';
import { imageTree } from './tree/image-tree';
import { projectTree } from './tree/project-tree';
import { describeVendorSbom } from './vendor-sbom';

const json = JSON.stringify;
const HASH = `sha512-${Buffer.alloc(64, 7).toString('base64')}`;
const MANIFEST = { dependencies: { web: '^1.0.0' }, devDependencies: { lint: '*' } };

async function treeOf(
  files: Record<string, string>,
  artifact: Partial<Artifact> = {},
  more = {},
): Promise<Dependencies> {
  const folder = folderWith(files);
  const context = {
    subject: { settings: settingsSchema.parse({ source: { type: 'folder', path: folder } }) },
    artifact: { type: 'files', lockfile: null, ...artifact },
    options: inspectOptions(),
    contents: () => folderContents(folder),
    ...more,
  };
  return dependenciesSchema.parse(await collectDependencies(context as InspectContext));
}

function chains({ packages }: Pick<Dependencies, 'packages'>): string[] {
  const chainTo = chainsOf(packages);
  return packages.map((_entry, position) => chainTo(position).map(labelOf).join(' > '));
}

function inMemory(files: Record<string, string | Buffer>) {
  return {
    files: Object.entries(files).map(([path, content]) => ({ path, size: content.length })),
    read: async (path: string) => Buffer.from(files[path]!),
    text: async (path: string) => files[path]?.toString() ?? null,
  };
}

const LOCKS: [format: string, file: string, text: string][] = [
  [
    'npm 3',
    'package-lock.json',
    json({
      packages: {
        '': MANIFEST,
        'node_modules/web': { version: '1.2.0', dependencies: { '@kit/parse': '^2' } },
        'node_modules/web/node_modules/@kit/parse': { version: '2.0.1' },
        'node_modules/@kit/parse': { version: '1.0.0', dev: true },
      },
    }),
  ],
  [
    'npm 1',
    'package-lock.json',
    json({
      lockfileVersion: 1,
      dependencies: {
        web: {
          version: '1.2.0',
          requires: { alias: '*' },
          dependencies: { alias: { version: 'npm:@kit/parse@2.0.1' } },
        },
        lint: { version: '3.0.0', dev: true },
      },
    }),
  ],
  [
    'pnpm 9',
    'pnpm-lock.yaml',
    `lockfileVersion: '9.0'
importers:
  .: {dependencies: {web: {version: 1.2.0(@kit/parse@2.0.1)}}, devDependencies: {lint: {version: 3.0.0}}}
packages: {web@1.2.0: {}, '@kit/parse@2.0.1': {}, lint@3.0.0: {}}
snapshots:
  web@1.2.0(@kit/parse@2.0.1): {dependencies: {'@kit/parse': 2.0.1}}
  '@kit/parse@2.0.1': {}
  lint@3.0.0: {}`,
  ],
  [
    'pnpm 5',
    'pnpm-lock.yaml',
    `lockfileVersion: 5.4
dependencies: {web: 1.2.0_abc}
packages:
  /web/1.2.0_abc: {dependencies: {'@kit/parse': 2.0.1}}
  /@kit/parse/2.0.1: {dev: false}`,
  ],
  [
    'Yarn 1',
    'yarn.lock',
    `# yarn lockfile v1

"@kit/parse@^2", "@kit/parse@>= 2.0":
  version "2.0.1"

lint@*:
  version "3.0.0"

web@^1.0.0:
  version "1.2.0"
  integrity ${HASH}
  dependencies:
    "@kit/parse" ">= 2.0"`,
  ],
  [
    'Yarn 4',
    'yarn.lock',
    `__metadata: {version: 8}
"@kit/parse@npm:^2": {version: 2.0.1, resolution: "@kit/parse@npm:2.0.1"}
"server@workspace:.": {version: 0.0.0, resolution: "server@workspace:."}
"web@npm:^1.0.0": {version: 1.2.0, resolution: "web@npm:1.2.0", dependencies: {"@kit/parse": "npm:^2"}}`,
  ],
];
const NPM_CHAINS = ['web@1.2.0 > @kit/parse@2.0.1', 'web@1.2.0'];

afterEach(() => void vi.unstubAllEnvs());

describe('the tree', () => {
  it.each(LOCKS)('is read from a lockfile of %s, however it was saved', async (_format, file, text) => {
    for (const saved of [text, Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')]) {
      const { graphs, gaps } = await projectTree(inMemory({ 'package.json': json(MANIFEST), [file]: saved }), null);
      expect([chains(flatten(graphs)), gaps]).toEqual([NPM_CHAINS, []]);
    }
  });

  it('is whole or says that it is not, wherever a lockfile is cut', async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...LOCKS), fc.nat(400), async ([, file, text], length) => {
        const cut = await projectTree(
          inMemory({ 'package.json': json(MANIFEST), [file]: text.slice(0, length) }),
          null,
        );
        const { packages, gaps } = flatten(cut.graphs);
        expect(packages.some(({ name }) => name === 'web') || gaps.length + cut.gaps.length > 0).toBe(true);
      }),
      { seed: 5, numRuns: 60 },
    );
  });

  it('falls back on node_modules, and names what is not there', async () => {
    const tree = await treeOf({
      'package.json': json(MANIFEST),
      'node_modules/web/package.json': json({ version: '1.2.0', dependencies: { '@kit/parse': '2', gone: '1' } }),
      'node_modules/@kit/parse/package.json': json({ version: '2.0.1', scripts: { postinstall: 'true' } }),
      'go.mod': 'module example.test/helper',
    });
    expect(chains(tree)).toEqual(NPM_CHAINS);
    expect(tree.packages[0]?.installScript).toBe(true);
    expect(tree.gaps).toEqual(['The dependencies in go.mod are not read.', 'node_modules lacks 1 needed package.']);
  });

  const index = 'source = { registry = "https://index.example.test/simple" }';
  it.each<Record<string, string>>([
    {
      'uv.lock': `[[package]]\nname = "own"\nsource = { editable = "." }\ndependencies = [{ name = "web" }]
[[package]]\nname = "web"\nversion = "1.2"\n${index}\ndependencies = [{ name = "py-parse" }]
[[package]]\nname = "py-parse"\nversion = "2.0"\n${index}\n[[package]]\nname = "lint"\nversion = "3"\n${index}`,
    },
    {
      'pyproject.toml': '[tool.poetry.dependencies]\npython = "^3.11"\nWeb = "*"',
      'poetry.lock': `[[package]]\nname = "web"\nversion = "1.2"\n[package.dependencies]\nPy_Parse = "*"
[[package]]\nname = "py.parse"\nversion = "2.0"\n[[package]]\nname = "lint"\nversion = "3"`,
    },
    {
      '.venv/lib/python3.12/site-packages/web-1.2.dist-info/METADATA':
        'Name: Web\nVersion: 1.2\nRequires-Dist: py_parse>=2\n\nName: prose',
      '.venv/lib/python3.12/site-packages/py_parse-2.0.dist-info/METADATA': 'Name: py_parse\nVersion: 2.0\n',
    },
  ])('is read from Python’s files (%#)', async (files) => {
    expect(chains(await treeOf(files))).toEqual(['web@1.2 > py-parse@2.0', 'web@1.2']);
  });

  it('takes only exact pins from requirements', async () => {
    const tree = await treeOf({
      'requirements.txt': 'Web[cli]==1.2 \\\n  --hash=sha256:00\nloose>=1\nwild==1.*\n-r more.txt',
      'more.txt': 'b==2 ; os_name == "posix"',
    });
    expect([chains(tree), tree.gaps]).toEqual([
      ['b@2', 'web@1.2'],
      ['requirements.txt has 2 requirements with no exact version.'],
    ]);
  });

  it('sets a package apart from its own dependencies, and marks this user’s private scopes', async () => {
    vi.stubEnv('npm_config_userconfig', `${folderWith({ rc: '@kit:registry=https://npm.example.test/\n' })}/rc`);
    const tree = await treeOf({}, { type: 'npm', lockfile: LOCKS[0]![2] });
    expect(tree.root).toEqual(dependency('web@1.2.0'));
    expect(tree.packages).toEqual([dependency('@kit/parse@2.0.1', { direct: true, origin: 'private-registry' })]);
  });

  it('tells a mirror from a private registry and a repository, and keeps no address', async () => {
    const from = (resolved: string) => ({ version: '1.0.0', resolved });
    const tree = await treeOf({
      'package-lock.json': json({
        packages: {
          'node_modules/@in/a': from('https://inside.example.test/@in/a/-/a-1.0.0.tgz'),
          'node_modules/@out/b': from('https://mirror.example.test/@out/b/-/b-1.0.0.tgz'),
          'node_modules/c': from('https://mirror.example.test/c/-/c-1.0.0.tgz'),
          'node_modules/d': from('git+https://git.example.test/d.git#abc'),
        },
      }),
    });
    expect(tree.packages.map(({ origin }) => origin)).toEqual(['private-registry', undefined, undefined, 'git']);
    expect(json(tree)).not.toContain('example.test');
  });

  it('is what an image has installed', async () => {
    const { graphs, gaps, distribution } = await imageTree(
      inMemory({
        'etc/os-release': 'NAME="Debian"\nVERSION_ID="12"\nID=debian\n',
        'app/node_modules/web/package.json': json({ version: '1.2.0' }),
        'app/node_modules/web/test/package.json': json({ name: 'sample', version: '0.0.0' }),
        'usr/lib/python3/site-packages/Py_Parse-2.0.dist-info/METADATA': 'Name: Py_Parse\nVersion: 2.0\n',
        'var/lib/dpkg/status': `Package: libz\nStatus: install ok installed\nSource: zip (1:1.2-3)\nVersion: 1:1.2-3+b1\n
Package: tool\nStatus: install ok installed\nVersion: 5\nDepends: libz (>= 1), other | more\n
Package: purged\nStatus: deinstall ok config-files\nVersion: 1\n`,
        'lib/apk/db/installed': 'P:libc\nV:1.2-r4\no:musl\np:so:libc.so.1=1\n\nP:box\nV:1.0-r0\nD:so:libc.so.1\n',
        'var/lib/rpm/rpmdb.sqlite': '',
      }),
    );
    const flat = flatten(graphs);
    expect(chains(flat)).toEqual([
      'box@1.0-r0',
      'box@1.0-r0 > libc@1.2-r4',
      'tool@5 > libz@1:1.2-3+b1',
      'tool@5',
      'web@1.2.0',
      'py-parse@2.0',
    ]);
    expect(flat.packages[2]?.builtFrom).toEqual({ name: 'zip', version: '1:1.2-3' });
    expect([gaps, distribution]).toEqual([['Its RPM packages are not read.'], { id: 'debian', version: '12' }]);
  });
});

describe('SBOMs', () => {
  const tree = treeWith(
    [
      dependency('deb:libz@1:1.2-3+b1'),
      dependency('@kit/parse@2.0.1', { integrity: HASH, licence: 'MIT', direct: true, needs: [2] }),
      dependency('pypi:py-parse@2.0', {
        integrity: `sha256:${'a'.repeat(64)}`,
        licence: 'Our own',
        installScript: true,
      }),
    ],
    { distribution: { id: 'debian', version: '12' }, gaps: ['Its RPM packages are not read.'] },
  );

  it('are written as valid CycloneDX, which reads back as the same tree', async () => {
    const text = toCycloneDx(tree, { name: 'notes' });
    expect(await new Validation.JsonStrictValidator(Spec.Version.v1dot6).validate(text)).toBeNull();
    expect(JSON.parse(text).dependencies).toContainEqual({
      ref: 'npm:@kit/parse@2.0.1',
      dependsOn: ['pypi:py-parse@2.0'],
    });
    const { packages } = describeVendorSbom(text, tree) as { packages: Dependencies['packages'] };
    expect(packages.map(packageKey)).toEqual(tree.packages.map(packageKey));
  });

  it('are read from SPDX, with or without package URLs', () => {
    const purl = (referenceLocator: string) => ({ externalRefs: [{ referenceType: 'purl', referenceLocator }] });
    const packages = [
      purl('pkg:npm/@kit/parse@2.0.1'),
      purl('pkg:golang/example.test/x@1'),
      { name: 'Py_Parse', versionInfo: '1.9' },
      { name: 'odd' },
    ];
    expect(describeVendorSbom(`\ufeff${json({ sbom: { spdxVersion: 'SPDX-2.3', packages } })}`, tree)).toEqual({
      format: 'SPDX 2.3',
      packages: [dependency('@kit/parse@2.0.1'), dependency('pypi:py-parse@1.9')],
      unidentified: 1,
    });
  });

  it.each([
    ['', 'empty'],
    ['<bom/>', 'not JSON'],
    ['{"bomFormat": "Cyc', 'cut short'],
    ['[]', 'neither'],
  ])('refuse %j', (text, cause) => expect(() => readSbom(text)).toThrow(cause));
});

it('does not take unresolved or unread dependencies for none', async () => {
  const script = { 'server.py': '' };
  expect((await treeOf(script)).gaps).toEqual([]);
  expect((await treeOf(script, {}, { isUnresolved: true })).gaps).toEqual(['Its dependencies could not be resolved.']);
  expect((await treeOf({ 'setup.py': '' })).gaps).toEqual(['The dependencies in setup.py are not read.']);
});
