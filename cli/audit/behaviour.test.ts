import { readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { observeBehaviour } from '@/lib/audit/collect/runtime/observe-behaviour';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { NO_SETUP, SEED_LIMITS } from '@/lib/audit/model/test-setup';
import { DAY } from '@/lib/platform/clock';
import { behaviourOf as recordOf, called } from '@/test/fixtures/behaviours';
import { folderWith } from '@/test/fixtures/collecting';
import { snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { behaviourOf } from './behaviour';
import { readTestSetup } from './test-setup';

// The sandbox has its own tests. These count how often it is asked.
vi.mock('@/lib/audit/collect/runtime/observe-behaviour', () => ({ observeBehaviour: vi.fn() }));

describe('--samples', () => {
  const read = (name: string, content: string | Buffer) => {
    const samples = path.join(folderWith({}), name);
    writeFileSync(samples, content);
    return readTestSetup({ samples });
  };
  const JSON_TEXT = '{"read_note": [{"id": "é-1"}]}';

  it.each([
    ['JSON', 'a.json', JSON_TEXT],
    ['one call without a list', 'a.json', '{"read_note": {"id": "é-1"}}'],
    ['YAML with a BOM and CRLF', 'a.yaml', '\uFEFFread_note:\r\n  - id: é-1\r\n'],
    ['UTF-16', 'a.json', Buffer.from(`\uFEFF${JSON_TEXT}`, 'utf16le')],
  ])('reads %s', async (_, name, content) => {
    expect(await read(name, content)).toEqual({ samples: { read_note: [{ id: 'é-1' }] }, seedFiles: [] });
  });

  it.each([
    ['a list', '[{"id": 1}]', /does not map tool names/],
    ['arguments that are no object', '{"read_note": ["n-1"]}', /read_note/],
    ['more than ten calls', JSON.stringify({ read_note: Array(11).fill({}) }), /10/],
    ['a file that is cut off', '{"read_note": [', /a\.json/],
  ])('refuses %s, and shows the form', async (_, content, cause) => {
    const reading = read('a.json', content);
    await expect(reading).rejects.toThrow(cause);
    await expect(reading).rejects.toThrow(/\n--samples takes/);
  });
});

describe('--seed', () => {
  it('takes nested files, and leaves links out', async () => {
    const [seed, elsewhere] = [folderWith({ 'a.txt': 'one', 'deep/b.txt': 'two' }), folderWith({ 'key.txt': 'key' })];
    symlinkSync(elsewhere, path.join(seed, 'folder-link'));
    symlinkSync(path.join(elsewhere, 'key.txt'), path.join(seed, 'file-link'));
    expect((await readTestSetup({ seed })).seedFiles).toEqual([
      { path: 'a.txt', base64: btoa('one') },
      { path: 'deep/b.txt', base64: btoa('two') },
    ]);
  });

  it.each([
    ['too many files', Object.fromEntries(Array.from({ length: SEED_LIMITS.files + 1 }, (_, at) => [at, '']))],
    ['too many bytes', { big: 'x'.repeat(SEED_LIMITS.bytes + 1) }],
  ])('refuses %s, and names the limits', async (_, files) => {
    await expect(readTestSetup({ seed: folderWith(files) })).rejects.toThrow(/too much.\n.*100 files and 2 MB/);
  });

  it('names a folder that is missing', async () => {
    await expect(readTestSetup({ seed: `${folderWith({})}/absent` })).rejects.toThrow(/seed folder .*absent/);
  });
});

describe('the test of an unchanged server', () => {
  const observe = vi.mocked(observeBehaviour);
  const RECORD = recordOf([called('search')]);
  const onProgress = vi.fn();
  let cacheDir: string;

  function audit({ hash = 'sha256:one', env = {}, ...options }: { hash?: string; env?: Record<string, string> } = {}) {
    const snapshot = snapshotWith({
      tools: [toolNamed('search')],
      settings: { source: { type: 'command', command: 'node', args: ['server.js'] } },
      artifact: { type: 'files', name: 'server.js', version: null, hash, lockfile: null },
    });
    const subject: AuditSubject = {
      ...{ name: 'notes', settings: snapshot.settings, exposedSecrets: [], savedCatalogue: null },
      credentials: { env, headers: {}, inline: {} },
    };
    return behaviourOf(subject, snapshot, {
      ...{ cacheDir, timeoutMs: 1000, allowedRanges: [], allowedRoots: 'any', hiddenPaths: [], surface: 'cli' },
      ...{ setup: NO_SETUP, formerTools: [], retest: false, onProgress, ...options },
    });
  }

  beforeEach(() => {
    cacheDir = folderWith({});
    onProgress.mockClear();
    observe.mockReset().mockResolvedValue(RECORD);
  });

  it.each<[string, number, object]>([
    ['nothing new', 1, {}],
    ['--retest', 2, { retest: true }],
    ['other code', 2, { hash: 'sha256:two' }],
    ['another setting', 2, { env: { READ_ONLY: 'true' } }],
    ['new samples', 2, { setup: { ...NO_SETUP, samples: { search: [{}] } } }],
    ['a tool that the baseline had', 2, { formerTools: [toolNamed('erase')] }],
  ])('with %s, two audits make %i runs', async (_, runs, change) => {
    await audit();
    expect(await audit(change)).toEqual(RECORD);
    expect(observe).toHaveBeenCalledTimes(runs);
  });

  it.each([
    [0.9, 1],
    [1.1, 2],
  ])('after %d days, two audits make %i runs', async (days, runs) => {
    await audit();
    const [folder, then] = [path.join(cacheDir, 'behaviour'), new Date(Date.now() - days * DAY)];
    for (const file of readdirSync(folder)) utimesSync(path.join(folder, file), then, then);
    await audit();
    expect(observe).toHaveBeenCalledTimes(runs);
  });

  it('is not kept when it was skipped', async () => {
    observe.mockResolvedValueOnce({ skipped: 'No sandbox.' });
    expect([await audit(), await audit()]).toEqual([{ skipped: 'No sandbox.' }, RECORD]);
  });

  it('warns of samples for a tool that the server does not list', async () => {
    const change: object = { setup: { ...NO_SETUP, samples: { search: [{}], serach: [{}] } } };
    await audit(change);
    expect(onProgress.mock.calls).toEqual([[expect.stringMatching(/not used: serach$/)]]);
  });
});
