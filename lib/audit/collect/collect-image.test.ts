import { existsSync, lstatSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { evaluate } from '@/lib/audit/evaluate/evaluate';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { NO_SETUP } from '@/lib/audit/model/test-setup';
import { configuredSources } from '@/lib/platform/config';
import { closedAfterTest, collectFrom, folderWith, tool, toolsOf } from '@/test/fixtures/collecting';
import {
  buildImage,
  indexOf,
  OWN_ARCHITECTURE,
  shellLayer,
  shellServer,
  startMockRegistry,
  startRealRegistry,
  type BuiltImage,
  type Intercept,
  type Layer,
} from '@/test/fixtures/images';
import { collect } from './collect';
import { inspect } from './inspect';
import { walkLayerFiles } from './oci/layers';
import { pullImage } from './oci/pull';
import { parseReference } from './oci/reference';
import { rootFileSystem } from './oci/root-file-system';
import { prepareServer } from './prepare-server';
import { observeBehaviour } from './runtime/observe-behaviour';
import { resolveLinks } from './sandbox/resolve-links';

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'gatehouse-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
vi.stubEnv('REGISTRY_AUTH_FILE', path.join(scratch, 'no-logins'));

const optionsWith = (cacheDir = folderWith()) => ({
  ...{ cacheDir, timeoutMs: 30_000, allowedRanges: ['127.0.0.1/32'], hiddenPaths: [] },
  ...({ allowedRoots: 'any', surface: 'cli' } as const),
  ...{ sources: configuredSources({ GATEHOUSE_SOURCES_OFF: 'all' }), advisoryDir: cacheDir },
});

function subjectOf(image: string, rest: object = {}, env: Record<string, string> = {}): AuditSubject {
  const settings = settingsSchema.parse({ source: { type: 'oci', image, ...rest }, envNames: Object.keys(env) });
  const credentials = { env, headers: {}, inline: {} };
  return { name: 'notes', settings, credentials, exposedSecrets: [], savedCatalogue: null };
}

const linkTo = (linkname: string) => ({ type: 'symlink', linkname }) as const;

async function served(image: BuiltImage, intercept?: Intercept) {
  const registry = await closedAfterTest(startMockRegistry({ latest: image }, intercept));
  const [name, options] = [`${registry.host}/team/notes`, optionsWith()];
  const pull = () => pullImage(parseReference(name), options);
  return { registry, name, options, pull, unpack: async () => rootFileSystem(await pull(), options) };
}

const unpacked = async (...layers: Layer[]) => (await served(await buildImage(layers))).unpack();
const pathsOf = ({ files }: { files: { path: string }[] }) => files.map((file) => file.path);

describe('an image in a real registry', () => {
  const TOKEN = ['ghp', 'Zq7Lm2Xv9Rt4Bn8Kc3Wd6Hy1Jf5Gs0PaUe2N'].join('_');
  const options = optionsWith(path.join(scratch, 'cache'));
  const ABOUT = String.raw`printf '%s ' "$PWD" "$*" "$FROM_IMAGE" "$MODE" "$GIVEN" "$LD_LIBRARY_PATH" "$LD_PRELOAD" /etc/ld.* $(ulimit -n) /data/* /usr/*
    echo > /app/new 2> /dev/null || printf read-only`;
  let registry: Awaited<ReturnType<typeof startRealRegistry>>;
  let image: BuiltImage;
  let digest: string;

  beforeAll(async () => {
    registry = await startRealRegistry(scratch);
    // bubblewrap must not follow the link at /srv, where the sandbox puts decoys.
    const base = { ...shellLayer(), 'etc/os-release': 'ID=tiny\nVERSION_ID="1"\n', srv: linkTo(`/oldroot${scratch}`) };
    const application = { 'app/server.sh': shellServer(ABOUT), 'app/.env': `GITHUB_TOKEN=${TOKEN}\n` };
    const Env = ['PATH=/app:/bin', 'FROM_IMAGE=yes', 'MODE=image', 'LD_LIBRARY_PATH=/app/lib'];
    const config = { Entrypoint: ['server.sh'], Cmd: ['default'], WorkingDir: '/app', Env };
    image = await buildImage([base, application, { 'app/.wh..env': '', 'etc/ld.so.preload': 'libc.so.6\n' }], config);
    const foreign = await buildImage([{ other: '' }], {}, { architecture: 's390x' });
    digest = await registry.push(indexOf({ s390x: foreign, [OWN_ARCHITECTURE]: image }), 'notes:1');
    return () => registry.close();
  }, 60_000);

  it('is pinned by digest, and runs on its own files with no host mount', async () => {
    const runFlags = ['--privileged', '-v', `${scratch}:/data`, '-eMODE=flag', '-e', 'GIVEN'];
    const name = `${registry.host}/notes`;
    const collection = await collect(subjectOf(`${name}:1`, { runFlags }, { GIVEN: 'on' }), options);
    expect(toolsOf(collection)).toMatchObject([{ name: 'read_note' }]);
    expect(collection.snapshot).toMatchObject({
      artifact: { type: 'oci', name, version: '1', hash: digest, lockfile: `${name}@${digest}` },
      catalogue: {
        instructions: '/app default yes flag on /app/lib libc.so.6 /etc/ld.* 4096 /data/* /usr/* read-only',
      },
    });
  });

  it(
    'goes through the runtime suite',
    { tags: ['slow'] },
    async () => {
      const subject = subjectOf(`${registry.host}/notes@${digest}`, { args: ['/notes'] });
      const { snapshot } = await collect(subject, options);
      const testing = { ...options, setup: NO_SETUP, formerTools: [], suspectTools: [], budgetMs: 240_000 };
      const behaviour = await observeBehaviour(subject, snapshot, testing);
      expect(behaviour).toMatchObject({ allowedFolders: ['/notes'] });
      const input = { settings: subject.settings, exposedSecrets: [], snapshot, baseline: null, behaviour };
      const results = await evaluate(input, { suites: ['runtime'], failure: null });
      expect(results.find(({ rule }) => rule === 'runtime.path-escape')?.findings).toMatchObject([
        { tool: 'read_note' },
      ]);
      expect(results.filter(({ outcome }) => outcome === 'skipped' || outcome === 'error')).toEqual([]);
      expect(existsSync(path.join(scratch, 'records'))).toBe(false);
    },
    240_000,
  );

  it('is described, and a secret is found though a later layer deletes it', async () => {
    const { image, leaks } = await inspect(subjectOf(`${registry.host}/notes:1`), null, ['image', 'leaks'], options);
    expect(image).toMatchObject({ digest, user: { isRoot: true }, base: { system: 'tiny 1' } });
    expect(JSON.stringify(leaks)).toContain('app/.env');
    expect(JSON.stringify(leaks)).not.toContain(TOKEN);
  });

  it.each([
    ['docker', ['--format', 'v2s2']],
    ['zstd', ['--dest-compress-format', 'zstd']],
  ])('is read in the %s format', async (format, flags) => {
    const pushed = await registry.push(await buildImage([{ note: format }]), `${format}:1`, ...flags);
    const pulled = await pullImage(parseReference(`${registry.host}/${format}:1`), options);
    expect(pulled).toMatchObject({ digest: pushed, layers: [{ mediaType: expect.stringContaining(format) }] });
    expect(await (await rootFileSystem(pulled, options)).text('note')).toBe(format);
  });
});

describe('references', () => {
  const digest = `sha256:${'a'.repeat(64)}`;
  it.each([
    ['notes', { name: 'notes', repository: 'library/notes', tag: null }],
    ['library/notes:1.2', { name: 'notes', repository: 'library/notes', tag: '1.2' }],
    [`team/notes:1@${digest}`, { name: 'team/notes', tag: '1', digest }],
    ['localhost/notes', { registry: 'localhost', repository: 'notes' }],
    ['Images.example.test:5000/a/b__c', { registry: 'images.example.test:5000', repository: 'a/b__c', tag: null }],
    ['[::1]:5000/notes:1', { registry: '[::1]:5000', tag: '1' }],
  ])('reads %s', (image, expected) => expect(parseReference(image)).toMatchObject(expected));

  it.each(['', 'Notes', 'a/../b', 'notes:', 'notes:a?b', 'notes@sha256:abc', 'u:p@example.test/a', 'a.test:99999/b'])(
    'refuses "%s"',
    (image) => expect(() => parseReference(image)).toThrow('is not an image reference'),
  );
});

describe('pulling', () => {
  const small = () => buildImage([{ note: 'one' }]);

  it('keeps to a pin after the tag has moved, and then needs no registry', async () => {
    const tags = { latest: await small() };
    const registry = await closedAfterTest(startMockRegistry(tags));
    const [subject, options] = [subjectOf(`${registry.host}/notes`), optionsWith()];
    const { artifact } = (await prepareServer(subject, options))!;
    tags.latest = await buildImage([{ note: 'two' }]);
    const asked = registry.requests.length;
    const pin = { version: artifact.version!, lockfile: artifact.lockfile! };
    expect((await prepareServer(subject, { ...options, pin }))?.artifact).toEqual(artifact);
    expect(registry.requests).toHaveLength(asked);
    expect((await prepareServer(subject, options))?.artifact.hash).toBe(tags.latest.top.digest);
  });

  it('asks nothing for a saved catalogue, unless that names a digest', async () => {
    const image = await small();
    const { name, registry } = await served(image);
    const lists = { tools: [tool('a')], prompts: [], resources: [], resourceTemplates: [] };
    const catalogue = { ...lists, instructions: null, serverInfo: null };
    const saved = (artifactHash: string | null) =>
      collectFrom({ type: 'oci', image: name }, { savedCatalogue: { catalogue, artifactHash } });
    expect((await saved(null)).snapshot).toMatchObject({ artifact: null, listing: { complete: true } });
    expect(registry.requests).toEqual([]);
    expect((await saved(image.top.digest)).snapshot?.artifact?.hash).toBe(image.top.digest);
  });

  it.each([
    ['Bearer', undefined, 'none'],
    ['Bearer', { auth: btoa('ada:pw') }, `Basic ${btoa('ada:pw')}`],
    ['Bearer', { identitytoken: 'refresh' }, 'POST'],
    ['Basic', { username: 'ada', password: 'pw' }, `Basic ${btoa('ada:pw')}`],
  ])('meets a %s challenge with the login %o, and shows it to no blob store', async (scheme, login, expected) => {
    const image = await small();
    const shownToStore: unknown[] = [];
    const store = await closedAfterTest(
      startMockRegistry({ image }, ({ headers }) => void shownToStore.push(headers.authorization)),
    );
    const { registry, unpack } = await served(image, ({ url = '', method, headers }, response) => {
      if (url.startsWith('/token')) {
        const scoped = url.endsWith('?service=images&scope=repository%3Ateam%2Fnotes%3Apull');
        const shown = method === 'POST' ? method : scoped && (headers.authorization ?? 'none');
        return response.end(JSON.stringify(shown === expected ? { access_token: 'issued' } : {}));
      }
      if (headers.authorization !== (scheme === 'Basic' ? expected : 'Bearer issued')) {
        const challenge = `${scheme} realm="http://${headers.host}/token",service="images"`;
        return response.writeHead(401, { 'www-authenticate': challenge }).end();
      }
      return url.includes('/blobs/') && response.writeHead(307, { location: store.origin + url }).end();
    });
    const auths = { 'other.example.test': { auth: btoa('not:this') }, [`https://${registry.host}/v1/`]: login };
    vi.stubEnv('REGISTRY_AUTH_FILE', `${folderWith({ logins: `\ufeff${JSON.stringify({ auths })}` })}/logins`);
    onTestFinished(() => void vi.stubEnv('REGISTRY_AUTH_FILE', path.join(scratch, 'no-logins')));
    expect(pathsOf(await unpack())).toEqual(['note']);
    expect(shownToStore).toEqual([undefined, undefined]);
  });

  it('tries again when it is throttled', async () => {
    let refusals = 2;
    const { unpack } = await served(
      await small(),
      (_, response) => refusals-- > 0 && response.writeHead(429, { 'retry-after': '0' }).end(),
    );
    expect(pathsOf(await unpack())).toEqual(['note']);
  });

  it.each([
    [429, { 'retry-after': '3600' }, 'unreachable', 'limiting pulls'],
    [503, { 'retry-after': '0' }, 'unreachable', 'status 503'],
    [404, {}, 'install-failed', 'saved catalogue'],
    [401, { 'www-authenticate': 'Basic' }, 'needs-credentials', 'config.json'],
    [401, { 'www-authenticate': 'Bearer realm="file:///token"' }, 'install-failed', 'no https address'],
    [200, {}, 'unsupported', 'no OCI or Docker'],
  ])('explains an empty answer with status %i and %o', async (status, headers, code, words) => {
    const { pull } = await served(await small(), (_, response) => response.writeHead(status, headers).end());
    await expect(pull()).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  });

  it('refuses an address outside the allowed ranges', async () => {
    const { name, registry } = await served(await small());
    const { failure } = await collectFrom({ type: 'oci', image: name }, { allowedRanges: [] });
    expect([failure?.code, registry.requests]).toEqual(['address-refused', []]);
  });

  it.each([0, 1])('refuses blob %i when its bytes are not its digest’s, and keeps none of it', async (index) => {
    const image = await small();
    const [digest, bytes] = [...image.blobs][index]!;
    const { unpack } = await served(image);
    image.blobs.set(digest, Buffer.from(bytes).reverse());
    await expect(unpack()).rejects.toThrow('does not match that digest');
    image.blobs.set(digest, bytes);
    expect(pathsOf(await unpack())).toEqual(['note']);
  });

  it('refuses a layer that the configuration does not name, and too many layers', async () => {
    const rootfs = { diff_ids: [`sha256:${'0'.repeat(64)}`] };
    const { unpack } = await served(await buildImage([{ note: '' }], {}, { rootfs }));
    await expect(unpack()).rejects.toThrow('not the layer');
    await expect(unpacked(...Array<Layer>(129).fill({}))).rejects.toMatchObject({ code: 'too-large' });
  });

  it('reads an image for another processor, and does not run it', async () => {
    const foreign = await buildImage([{ note: '' }], { Cmd: ['note'] }, { architecture: 's390x' });
    const { name, options, unpack } = await served(indexOf({ unknown: await small(), s390x: foreign }));
    expect(pathsOf(await unpack())).toEqual(['note']);
    await expect((await prepareServer(subjectOf(name), options))?.install()).rejects.toThrow('built for linux/s390x');
  });
});

describe('unpacking', () => {
  it('applies whiteouts to lower layers only, and still shows deleted files to a search', async () => {
    const lower = { 'a/gone': '1', 'a/kept': '1', 'b/old': '1', 'b/c/old': '1', 'd/inner': '1', e: '1' };
    const upper = { 'a/.wh.gone': '', 'b/c/new': '2', 'b/.wh..wh..opq': '', d: '2', e: '2', '.wh.e': '' };
    const { unpack, pull, options } = await served(await buildImage([lower, upper]));
    const root = await unpack();
    expect(pathsOf(root)).toEqual(['a/kept', 'b/c/new', 'd', 'e']);
    expect(readdirSync(`${root.folder}/b`, { recursive: true })).toEqual(['c', 'c/new']);
    const walked: string[] = [];
    await walkLayerFiles(await pull(), options, ({ layer, path }) => void walked.push(`${layer} ${path}`));
    expect(walked).toEqual(['2 b/c/new', '2 d', '2 e', ...Object.keys(lower).map((file) => `1 ${file}`)]);
  });

  it('keeps every link inside the image, and leaves out devices and setuid bits', async () => {
    const outside = folderWith({ kept: 'host' });
    const links = {
      out: linkTo(outside),
      up: linkTo(`${'../'.repeat(20)}${outside}`),
      file: linkTo(`${outside}/kept`),
    };
    const root = await unpacked(links, {
      hard: { type: 'link', linkname: 'out/kept' },
      ...{ 'out/.wh.kept': '', 'out/.wh..wh..opq': '', 'out/one': '', 'up/two': '', file: 'image' },
      ...{ pipe: { type: 'fifo' }, null: { type: 'character-device', devmajor: 1, devminor: 3 }, su: { mode: 0o6755 } },
    });
    expect([readdirSync(outside), readFileSync(`${outside}/kept`, 'utf8')]).toEqual([['kept'], 'host']);
    expect(pathsOf(root)).toEqual(['file', 'su', `${outside.slice(1)}/one`, `${outside.slice(1)}/two`]);
    expect(await root.text('out/kept')).toBeNull();
    expect(lstatSync(`${root.folder}/su`).mode & 0o7777).toBe(0o755);
    expect(['pipe', 'null', 'hard'].filter((name) => existsSync(`${root.folder}/${name}`))).toEqual([]);
  });

  it.each<[Layer, string]>([
    [{ '../out': '' }, 'leads out'],
    [{ 'a/.wh...': '' }, 'leads out'],
    [{ a: linkTo('b'), b: linkTo('a'), 'a/c': '' }, 'loop'],
    [{ a: '', 'a/b': '' }, 'beneath another file'],
    [{ ['a/'.repeat(101) + 'b']: '' }, 'folders deep'],
  ])('refuses %o', (layer, words) => expect(unpacked(layer)).rejects.toThrow(words));

  it('resolves any path to one inside the root, with no link left in it', () => {
    const paths = fc.array(fc.constantFrom('a', 'b', '..', '.', ''), { maxLength: 5 }).map((parts) => parts.join('/'));
    const property = fc.property(paths, fc.dictionary(fc.constantFrom('/a', '/b', '/a/b'), paths), (file, links) => {
      const real = resolveLinks(file, (link) => links[link]) ?? '/';
      expect(real).toMatch(/^\/$|^(\/[ab])+$/);
      expect(Object.keys(links).filter((link) => `${real}/`.startsWith(`${link}/`))).toEqual([]);
    });
    fc.assert(property, { seed: 5 });
  });
});

describe('what is read from an image', () => {
  const [modules, packages] = ['usr/local/lib/node_modules', 'app/.venv/lib/python3.12/site-packages'];
  const files = {
    ...{ 'etc/passwd': 'admin:x:0:0::/:\nnode:x:1000:1000::/:\n', 'usr/bin/node': '', 'usr/bin/tool': '' },
    ...{ 'srv/package.json': '{}', 'srv/dist/index.js': '', 'srv/node_modules/dep/index.js': '' },
    ...{ [`${modules}/notes/package.json`]: '{}', [`${modules}/notes/cli.js`]: '', [`${modules}/npm/cli.js`]: '' },
    ...{ 'usr/bin/notes': linkTo(`/${modules}/notes/cli.js`), 'usr/bin/npm': linkTo(`/${modules}/npm/cli.js`) },
    ...{ [`${packages}/notes/server.py`]: '', [`${packages}/other/a.py`]: '' },
    'app/.venv/bin/notes': '#!/app/.venv/bin/python\nfrom notes.server import main\nsys.exit(main())\n',
    'start.sh': '#!/bin/sh\nexec node /srv/dist/index.js "$@"\n',
  };

  it.each([
    [{ Cmd: ['node', '/srv/dist/index.js'] }, ['dist/index.js', 'package.json']],
    [{ Cmd: ['/start.sh'] }, ['dist/index.js', 'package.json']],
    [{ Cmd: ['/bin/sh', '-c', 'npm start'], WorkingDir: '/srv' }, ['dist/index.js', 'package.json']],
    [{ Entrypoint: ['notes'] }, ['cli.js', 'package.json']],
    [{ Entrypoint: ['/app/.venv/bin/notes'] }, ['notes/server.py']],
    [{ Cmd: ['python', '-m', 'notes.server'] }, ['notes/server.py']],
    [{ Cmd: ['tool'] }, ['usr/bin/tool']],
  ])('finds the application of %o', async (config, expected) => {
    const { name, options } = await served(await buildImage([files], config));
    expect(pathsOf(await (await prepareServer(subjectOf(name), options))!.contents!())).toEqual(expected);
  });

  it.each([
    ['admin', [], true],
    ['0:1000', [], true],
    ['node', [], false],
    ['1000:0', [], false],
    ['node', ['-u0'], true],
    ['', ['--user=node'], false],
  ])('judges the user "%s" with the flags %o', async (User, runFlags, isRoot) => {
    const { name, options } = await served(await buildImage([{ 'etc/passwd': files['etc/passwd'] }], { User }));
    const { image } = await inspect(subjectOf(name, { runFlags }), null, ['image'], options);
    expect(image).toMatchObject({ user: { isRoot } });
  });

  it('tells the base’s layers from the application’s', async () => {
    const history = [{}, {}, { created_by: 'CMD ["node"]', empty_layer: true }, {}];
    const baseOf = async (runtime: string, application: string) => {
      const { name, options } = await served(await buildImage([{}, { runtime }, { application }], {}, { history }));
      const { image } = await inspect(subjectOf(name), null, ['image'], options);
      return image && 'base' in image ? image.base.layers : image;
    };
    const approved = await baseOf('1', '1');
    expect(await baseOf('1', '2')).toBe(approved);
    expect(await baseOf('2', '1')).not.toBe(approved);
  });
});
