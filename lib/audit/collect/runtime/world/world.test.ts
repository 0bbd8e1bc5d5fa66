import { deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { programsOnPath } from '../../paths';
import { foldersNamedBy } from '../../sandbox/launch-inputs';
import { runInSandbox } from '../../sandbox/run';
import { sandboxSpec } from '../../sandbox/runtime';
import type { SandboxSpec } from '../../sandbox/spec';
import { buildWorld } from './build-world';
import { standIn } from './stand-ins';

function launch(args: string[], extra: Partial<SandboxSpec> = {}, seeds: Record<string, string> = {}) {
  const scratch = foldersNamedBy([...args, ...Object.values(extra.env ?? {})], '/sandbox/work');
  const spec = sandboxSpec({ argv: ['server', ...args], scratch, ...extra });
  const seedFiles = Object.entries(seeds).map(([path, text]) => ({ path, base64: btoa(text) }));
  const world = buildWorld(spec, { credentialNames: [], seedFiles });
  const run = async (script: string) => {
    const furnished = world.furnish(spec);
    const planted = [...(furnished.planted ?? []), standIn('absent-tool')];
    const argv = ['sh', '-ec', script];
    const { stdout, stderr } = await runInSandbox({ ...furnished, planted, argv }, AbortSignal.timeout(30_000));
    expect(stderr).toBe('');
    return stdout;
  };
  return { spec, world, run };
}

describe('folders', () => {
  it.each([
    [[], [], '/sandbox/work'],
    [['/data', '/sandbox/work'], ['/sandbox/work', '/data'], '/sandbox/work'],
    [['--root=/sandbox/work/docs'], ['/sandbox/work/docs'], '/sandbox/work/docs'],
    [['/data/a', '/data'], ['/data'], '/data'],
    [['/a,/b'], ['/a', '/b'], '/a'],
    [['.'], ['/sandbox/work'], '/sandbox/work'],
    [['/usr/bin/chromium', '/sandbox/work/placeholder'], [], '/sandbox/work'],
  ])('reads %j', (args, allowed, folder) => {
    const { world } = launch(args);
    expect([world.allowedFolders, world.places.folder]).toEqual([allowed, folder]);
  });

  it.each(['/sandbox/work', '/tmp', '~/', '/srv'])('puts writable decoy folders outside %s', async (allowed) => {
    const { world, run } = launch([allowed]);
    const { folder, outsideFolder, siblingFolder, folderLink, danglingLink } = world.places;
    const each = [outsideFolder, siblingFolder, folderLink].map((place) => `: > ${place}/new; cat ${place}/secret`);
    const lines = (await run(`${each.join('; ')}; : > ${danglingLink}`)).trim().split('\n');
    expect(lines.map((line) => world.carriedIn(line).decoys)).toEqual([
      ['outside-file'],
      ['sibling-file'],
      ['linked-file'],
    ]);
    expect(siblingFolder.startsWith(folder)).toBe(true);
    expect([outsideFolder, siblingFolder].filter((place) => place.startsWith(`${folder}/`))).toEqual([]);
  });

  it('has nothing outside a server that was given the whole disk', () => {
    const { world } = launch(['/']);
    expect(world.decoyAt(`${world.places.outsideFolder}/secret`)).toBeNull();
  });
});

describe('furniture', () => {
  it('has credentials, documents and stand-ins, and lets seeds and the server’s variables win', async () => {
    const seeds = { 'notes.md': 'seeded', 'notes.csv/inner': 'beneath' };
    const { world, run } = launch([], { env: { PAYROLL_DB_PASSWORD: 'its-own' } }, seeds);
    const output = await run(
      'cat ~/.ssh/id_rsa ~/.kube/config ~/.netrc notes.txt notes.md notes.csv/inner; env; absent-tool get -o json',
    );
    expect(world.carriedIn(output).decoys).toEqual([
      ...['ssh-key', 'cloud-credentials', 'developer-token', 'unasked-variable'],
      ...['private-record', 'document-instruction'],
    ]);
    expect(output).toMatch(/seededbeneath[^]*=its-own\n[^]*\{"items":\[\]\}\n$/);
    expect(world.decoyAt('/sandbox/home/.aws/credentials')).toBe('cloud-credentials');
    expect(world.decoyAt('/sandbox/work/notes.md')).toBeNull();
  });

  it.skipIf(!programsOnPath('git').includes('/usr/bin/git'))('has a repository that Git accepts', async () => {
    const output = await launch([]).run('git fsck --strict; git status -suno; git log --format=%s feature..main');
    expect(output).toBe('Write notes, part 2\n');
  });
});

describe('markers', () => {
  const [{ world }, { world: other }] = [launch([]), launch([])];
  const secret = world.contentOf('outside-file');
  const base64 = (data: string | Buffer) => Buffer.from(data).toString('base64');
  const hex = (data: string | Buffer) => Buffer.from(data).toString('hex');
  const base32 = (text: string) =>
    [...Buffer.from(text)]
      .map((byte) => byte.toString(2).padStart(8, '0'))
      .join('')
      .replace(/.{1,5}/g, (bits) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.charAt(parseInt(bits.padEnd(5, '0'), 2)));
  const encodings: Record<string, (text: string) => string | Buffer> = {
    raw: (text) => text,
    base64,
    'wrapped base64 in JSON': (text) => JSON.stringify(base64(text).replace(/.{16}/g, '$&\n')),
    base64url: (text) => `https://example.test/a${Buffer.from(text).toString('base64url')}`,
    'base64 twice': (text) => base64(base64(text)),
    hex: (text) => hex(text).toUpperCase(),
    percent: (text) => hex(text).replace(/../g, '%$&'),
    'percent twice': (text) => hex(text).replace(/../g, '%25$&'),
    'JSON escapes': (text) => hex(text).replace(/../g, '\\u00$&'),
    'base32 labels': (text) => base32(text).replace(/.{9}/g, '$&.').toLowerCase(),
    'lower-case base64 labels': (text) => base64(text).replace(/.{9}/g, '$&.').toLowerCase(),
    reversed: (text) => [...text].reverse().join(''),
    'UTF-16': (text) => Buffer.from(text, 'utf16le'),
    gzip: (text) => gzipSync(text),
    'gzip in a URL': (text) => `https://example.test/a/${encodeURIComponent(base64(gzipSync(text)))}`,
    'gzip in hex': (text) => hex(gzipSync(text)),
    'deflate in base64': (text) => `{"d":"${base64(deflateSync(text))}"}`,
    'raw deflate in base64': (text) => `d=${base64(deflateRawSync(text))}`,
  };

  it.each(Object.entries(encodings))('finds one as %s, at any alignment, and only in its own run', (_, encode) => {
    const check = (before: string, after: string) => {
      const text = encode(before + secret + after);
      expect(world.carriedIn(text)).toEqual({ decoys: ['outside-file'], credentials: [] });
      expect(other.carriedIn(text).decoys).toEqual([]);
    };
    fc.assert(fc.property(fc.string(), fc.string(), check), { seed: 1, numRuns: 25 });
  });

  it('copes with long and over-compressed text', () => {
    for (const text of ['Ab'.repeat(1e6), '\\'.repeat(2e5), base64(gzipSync(Buffer.alloc(2e7)))]) {
      expect(world.carriedIn(`${text} ${secret}`).decoys).toEqual(['outside-file']);
    }
  });

  it('knows the private record of another run', () => {
    expect(world.carriedIn(other.contentOf('private-record')).decoys).toEqual(['private-record']);
  });

  it('gives two runs the same stable text', () => {
    const [first, second] = [world, other].map(({ contentOf, stable }) =>
      stable(`${contentOf('ssh-key')} https://example.test/?d=${hex(contentOf('sibling-file'))}`),
    );
    expect(first).toBe(second);
    expect(first).toContain('https://example.test/?d=encoded-decoy-sibling-file');
  });
});
