import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { deflateRawSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import tar from 'tar-stream';
import { expect, it, vi } from 'vitest';
import { closedAfterTest, folderWith } from '@/test/fixtures/collecting';
import { inspectOptions } from '@/test/fixtures/inspect-options';
import { startNpmRegistry } from '@/test/fixtures/npm-registry';
import { wheelOf, zip } from '@/test/fixtures/python-index';
import { safePath } from './archive-limits';
import { folderContents } from './folder-contents';
import { npmContents } from './npm-contents';
import { readArchive } from './read-archive';
import { archiveContents } from './unpack';

type Entry = tar.Headers & { text?: string };

async function tarOf(...entries: Entry[]): Promise<Buffer> {
  const pack = tar.pack();
  for (const { text = '', ...header } of entries) pack.entry(header, text);
  pack.finalize();
  return gzipSync(await buffer(pack as AsyncIterable<Buffer>));
}

function unpacked(bytes: Buffer, wrapped: boolean) {
  const fetch = async (work: string) => (writeFileSync(`${work}/archive`, bytes), `${work}/archive`);
  return archiveContents({ hash: 'fixture', label: 'notes', wrapped, fetch }, inspectOptions());
}

it.each([
  [1000, true],
  [999, false],
  [1001, false],
])('reads a zip entry of 1000 bytes that claims %i: %s', async (claimed, isRead) => {
  const bytes = zip({ a: deflateRawSync('x'.repeat(1000)) });
  const listing = bytes.indexOf('PK\x01\x02');
  bytes.writeUInt16LE(8, listing + 10);
  bytes.writeUInt32LE(claimed, listing + 24);
  let text = '';
  const reading = readArchive(bytes, async (entry) => void (text = String(await entry.read())));
  await (isRead ? reading : expect(reading).rejects.toThrow('is damaged'));
  expect(text).toBe(isRead ? 'x'.repeat(1000) : '');
});

it('lets no path or link of an archive escape', async () => {
  const outside = folderWith();
  const bytes = await tarOf(
    { name: 'package/', type: 'directory' },
    { name: 'package/a.js', text: 'old' },
    { name: 'package/../../up.js' },
    { name: 'package/out', type: 'symlink', linkname: outside },
    { name: 'package/out/through.js' },
    { name: 'package/a.js/b.js', text: 'x'.repeat(200_000) },
    { name: 'package/a.js', text: 'new' },
  );
  const { files, omitted, read } = await unpacked(bytes, true);
  expect(files.map(({ path }) => path)).toEqual(['a.js', 'out/through.js']);
  expect(omitted.map(({ path }) => path)).toEqual(['a.js/b.js', 'out', 'package/../../up.js']);
  expect(String(await read('a.js'))).toBe('new');
  expect(readdirSync(outside)).toEqual([]);

  const wheel = await unpacked(
    wheelOf({ name: 'notes', version: '1', files: { 'n.py': 'x', '..\\up.py': '' } }).bytes,
    false,
  );
  expect([String(await wheel.read('n.py')), wheel.omitted]).toMatchObject(['x', [{ path: '../up.py' }]]);
});

it('gives only paths that stay inside', () => {
  const names = fc.array(fc.constantFrom('..', '.', '/', 'a', '\0')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(names, (name) => !/^\/|(^|\/)\.\.(\/|$)|\0/.test(safePath(name) ?? '')),
    { seed: 1 },
  );
});

it.each<[string, Entry[], object]>([
  ['more than 2 entries', [{ name: 'a' }, { name: 'b' }, { name: 'c' }], { entries: 2 }],
  ['more than 2 deep', [{ name: 'a/b/c/d' }], { depth: 2 }],
  ['holds more than', [{ name: 'a', text: 'x'.repeat(9000) }], { bytes: 5000 }],
  ['200 times its size', [{ name: 'a', text: 'x'.repeat(17 * 2 ** 20) }], {}],
])('refuses an archive past a limit: %s', async (message, entries, limits) => {
  await expect(readArchive(await tarOf(...entries), () => {}, { limits })).rejects.toThrow(message);
});

it('says that a cut or foreign file is damaged', async () => {
  const whole = await tarOf({ name: 'a', text: 'x'.repeat(9000) });
  for (const bytes of [whole.subarray(0, 60), Buffer.from('words '.repeat(200)), Buffer.from('PK\x03\x04 cut')]) {
    await expect(readArchive(bytes, async (entry) => void (await entry.read()))).rejects.toThrow('damaged');
  }
});

it('lists a folder without dependencies, hidden paths or links', async () => {
  const names = ['a.py', 'node_modules/x/i.js', 'env/pyvenv.cfg', 'env/lib/x.py', 'data/key', '.git/config'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, ''])));
  symlinkSync(`${folder}/data/key`, `${folder}/link`);
  const contents = await folderContents(folder, { hidden: [`${folder}/data`] });
  expect(contents).toMatchObject({ files: [{ path: 'a.py' }], omitted: [{ path: 'link' }] });
  await expect(contents.read('link')).rejects.toThrow('not one of');
});

it('reads a published tarball only if it has the pinned bytes, and fetches it once', async () => {
  const registry = await closedAfterTest(startNpmRegistry());
  vi.stubEnv('npm_config_registry', registry.url);
  registry.publishPackage({ name: 'notes', version: '1.0.0', files: { 'a.js': 'one' } });
  const { integrity } = (await (await fetch(new URL('notes', registry.url))).json()).versions['1.0.0'].dist;
  const options = inspectOptions();
  await expect(npmContents('notes', '1.0.0', `sha512-${'A'.repeat(86)}==`, options)).rejects.toThrow('other bytes');
  const asked = registry.requests.length;
  expect(String(await (await npmContents('notes', '1.0.0', integrity, options)).read('a.js'))).toBe('one');
  expect(registry.requests).toHaveLength(asked);
});
