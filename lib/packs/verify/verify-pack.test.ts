import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, sign } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { isAppError } from '@/lib/platform/errors';
import { digestOf, sha256 } from '@/lib/platform/hash';
import { publicKeyOf, signedBytes } from '@/lib/platform/signature';
import type { Signer } from '@/lib/platform/signing-key';
import { chainHash } from '@/lib/trail/chain-hash';
import { snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { plainName } from '../file-name';
import { FORMAT, jsonFile, LIMITS, seal, type PackFiles } from '../format';
import { zip } from '../zip';
import { verifyPack } from './verify-pack';

const folder = mkdtempSync(join(tmpdir(), 'gatehouse-pack-'));
afterAll(() => rmSync(folder, { recursive: true }));

function newSigner(): Signer {
  const { privateKey } = generateKeyPairSync('ed25519');
  return {
    publicKey: publicKeyOf(privateKey),
    sign: (purpose, text) => sign(null, signedBytes(purpose, text), privateKey).toString('base64'),
  };
}

const ours = newSigner();
const at = '2026-01-02T03:04:05.000Z';
const head = { id: 'pack-1', exportedAt: at, gatehouseVersion: '0.0.0' };
const snapshot = { ...snapshotWith({ tools: [toolNamed('search', 'Searches.')] }), withheldParts: [] };
const [EVIDENCE, STATEMENT] = ['evidence/01-note.txt', Buffer.from('Checked.')];

function event(seq: number, previousHash: string) {
  const payload = { reason: 'Fine.' };
  const link = { type: 'server.rejected', serverId: 's', actorId: null, actorName: 'Reviewer' };
  const hashed = { ...link, payloadHash: digestOf(payload) };
  const hash = chainHash(previousHash, { ...hashed, seq: BigInt(seq), at: new Date(at) });
  return { ...hashed, seq, at, payload, previousHash, hash };
}
const first = event(7, 'sha256:0');

function documents(changes: Record<string, unknown> = {}): PackFiles {
  const all = {
    'decision.json': {
      ...{ kind: 'promotion', stage: 'pilot', server: { name: 'wiki' }, decidedBy: [{ name: 'Reviewer' }] },
      ...{ decidedAt: at, exported: { at, by: 'Admin' }, caveats: [], snapshotDigest: snapshot.digest },
    },
    'snapshot.json': snapshot,
    'evidence.json': [{ path: EVIDENCE, hash: sha256(STATEMENT) }],
    'trail.json': [first, event(8, first.hash)],
    [EVIDENCE]: STATEMENT,
    ...changes,
  };
  return new Map(Object.entries(all).map(([path, value]) => [path, Buffer.isBuffer(value) ? value : jsonFile(value)]));
}

const genuine = (): PackFiles => seal(documents(), head, ours);
let saved = 0;

function save(bytes: Buffer | string): string {
  const file = join(folder, `file-${++saved}`);
  writeFileSync(file, bytes);
  return file;
}

function unpacked(files: PackFiles): string {
  const root = join(folder, `folder-${++saved}`);
  for (const [path, bytes] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
  return root;
}

const zipped = (files: PackFiles) => zip(files, new Date(at));
const problemsAt = async (source: string) =>
  (await verifyPack(source, ours.publicKey)).problems.map(({ kind, path }) => `${kind} ${path}`);
const problemsOf = async (files: PackFiles) => problemsAt(save(await zipped(files)));

/** The library writes no hostile name, so one of the same length is swapped in. */
async function zipWithEntry(name: string): Promise<string> {
  const standIn = 'x'.repeat(name.length);
  const bytes = await zipped(new Map([[standIn, Buffer.from('{}')], ...genuine()]));
  return save(Buffer.from(bytes.toString('latin1').replaceAll(standIn, name), 'latin1'));
}

function editManifest(files: PackFiles, edit: (manifest: any) => void): PackFiles {
  const manifest = JSON.parse(String(files.get('manifest.json')));
  edit(manifest);
  return files.set('manifest.json', jsonFile(manifest));
}

test('a pack is intact as a zip, unpacked, and zipped again by a desktop', async () => {
  expect(await verifyPack(save(await zipped(genuine())), ours.publicKey)).toMatchObject({
    ...{ intact: true, files: 7, decision: { server: { name: 'wiki' } } },
    rechecked: { snapshot: true, evidence: 1, events: 2 },
  });
  expect(await problemsAt(unpacked(genuine()))).toEqual([]);
  const wrapped = new Map([...genuine()].map(([path, bytes]) => [`My pack (2)/${path}`, bytes]));
  wrapped.set('__MACOSX/My pack (2)/._manifest.sig', STATEMENT).set('My pack (2)/.DS_Store', STATEMENT);
  expect(await problemsOf(wrapped)).toEqual([]);
  expect(await problemsOf(wrapped.set('__MACOSX/report.html', STATEMENT))).toEqual(['added ../__MACOSX/report.html']);
});

test.each([...genuine().keys()])('%s is named when it is altered or removed', async (path) => {
  const files = genuine();
  files.set(path, Buffer.concat([files.get(path)!, Buffer.from(' ')]));
  expect(await problemsOf(files)).toEqual([
    path.startsWith('manifest') ? 'signature manifest.json' : `altered ${path}`,
  ]);
  files.delete(path);
  expect(await problemsOf(files)).toEqual([`removed ${path}`]);
});

test('an edited manifest hides neither an altered, an added nor a removed file', async () => {
  const forged = Buffer.from('Forged.');
  const files = editManifest(genuine().set('trail.json', jsonFile([])).set('extra.txt', forged), (manifest) => {
    manifest.files.find(({ path }: any) => path === 'trail.json').hash = sha256(jsonFile([]));
    manifest.files = manifest.files.filter(({ path }: any) => path !== EVIDENCE);
    manifest.files.push({ ...manifest.files[0], path: 'extra.txt', hash: sha256(forged) });
  });
  files.delete(EVIDENCE);
  expect(await problemsOf(files)).toEqual([
    'signature manifest.json',
    'altered trail.json',
    'altered extra.txt',
    `inconsistent ${EVIDENCE}`,
  ]);
});

test('a pack signed with another key is refused, and tells nothing of its decision', async () => {
  const theirs = newSigner();
  const files = seal(documents({ 'signing-key.pub': Buffer.from(theirs.publicKey.pem) }), head, theirs);
  expect(await verifyPack(unpacked(files), ours.publicKey)).toMatchObject({
    ...{ intact: false, decision: null },
    problems: [{ kind: 'signature', message: expect.stringContaining(theirs.publicKey.fingerprint) }],
  });
});

test('a signature for a checkpoint is none for a pack', async () => {
  const files = genuine();
  const signature = ours.sign('gatehouse-trail-checkpoint-1', String(files.get('manifest.json')));
  expect(await problemsOf(files.set('manifest.sig', Buffer.from(signature, 'base64')))).toEqual([
    'signature manifest.json',
  ]);
});

test('only a signed manifest can claim a newer format', async () => {
  const files = editManifest(genuine(), (manifest) => (manifest.version = 2));
  expect(await problemsOf(files)).toEqual(['signature manifest.json']);
  files.set('manifest.sig', Buffer.from(ours.sign(FORMAT, String(files.get('manifest.json'))), 'base64'));
  await expect(problemsOf(files)).rejects.toThrow('Upgrade Gatehouse');
});

test.each([
  [{ 'snapshot.json': { ...snapshot, catalogue: { ...snapshot.catalogue, tools: [] } } }, 'part "tools"'],
  [
    { 'snapshot.json': { ...snapshotWith({ tools: [] }), withheldParts: [] } },
    'not the snapshot that the decision names',
  ],
  [{ 'snapshot.json': Buffer.from('['.repeat(100_000)) }, 'not in the form'],
  [{ [EVIDENCE]: Buffer.from('Other.') }, 'not the evidence that was stored'],
  [{ 'trail.json': [{ ...first, payload: {} }] }, 'details of event 7'],
  [{ 'trail.json': [{ ...first, actorName: 'Admin' }] }, 'Event 7 does not fit'],
  [{ 'trail.json': [first, event(8, 'sha256:1')] }, 'Event 8 does not follow event 7'],
])('what was damaged before it was signed is found too (%#)', async (changes, message) => {
  const { problems } = await verifyPack(unpacked(seal(documents(changes), head, ours)), ours.publicKey);
  expect(problems).toMatchObject([{ kind: 'inconsistent', message: expect.stringContaining(message) }]);
});

test('repeated names, paths that climb and links are named', async () => {
  expect(await problemsAt(await zipWithEntry('decision.json'))).toEqual(['duplicate decision.json']);
  expect(await problemsAt(await zipWithEntry('/decision.json'))).toEqual(['duplicate decision.json']);
  expect(await problemsAt(await zipWithEntry('..\\outside.txt'))).toEqual(['unsafe ../outside.txt']);
  const root = unpacked(genuine());
  symlinkSync(save('Elsewhere.'), join(root, 'link'));
  expect(await problemsAt(root)).toEqual(['unsafe link']);
});

test('what is no pack, or is past a limit, is refused with its cause', async () => {
  const bytes = await zipped(genuine());
  await expect(problemsAt(save(bytes.subarray(0, 900)))).rejects.toThrow('damaged');
  await expect(problemsAt(join(folder, 'absent'))).rejects.toThrow('no such file');
  await expect(problemsOf(new Map([['a.txt', STATEMENT]]))).rejects.toThrow('not a decision pack');
  await expect(problemsOf(genuine().set(`${'a/'.repeat(20)}b`, STATEMENT))).rejects.toThrow('deep');
  const unpackedSize = bytes.lastIndexOf('PK\x01\x02', undefined, 'latin1') + 24;
  bytes.writeUInt32LE(LIMITS.bytes + 1, unpackedSize);
  await expect(problemsAt(save(bytes))).rejects.toThrow('more than 512 MB');
});

test('a changed byte leaves the content as it was, or is refused', async () => {
  const original = await zipped(genuine());
  const { decision } = await verifyPack(save(original), ours.publicKey);
  const property = fc.asyncProperty(fc.nat(original.length - 1), fc.nat(255), async (offset, value) => {
    const bytes = Buffer.from(original).fill(value, offset, offset + 1);
    const report = await verifyPack(save(bytes), ours.publicKey).catch(
      (error) => void expect(isAppError(error)).toBe(true),
    );
    if (report) expect(report.decision).toEqual(report.intact ? decision : null);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('file names come out plain', () => {
  expect(['../../Résumé 1.pdf', '報告', '._x.'].map((name) => plainName(name, 'file'))).toEqual([
    'Resume-1.pdf',
    'file',
    '_x',
  ]);
});

test('the command exits with 0, 1 or 2, and keeps names from the terminal', { tags: ['slow'] }, () => {
  const run = (...args: string[]) =>
    spawnSync(process.execPath, ['bin/gatehouse.mjs', 'verify', ...args], { encoding: 'utf8' });
  const key = ['--public-key', save(ours.publicKey.pem)];
  expect(run(unpacked(genuine()), ...key)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('wiki: Approved for pilot by Reviewer'),
  });
  const hostile = unpacked(
    genuine().set('\u001b[2J\u009b\u202e', STATEMENT).set('key', Buffer.from(ours.publicKey.pem)),
  );
  for (const format of ['text', 'json']) {
    const { status, stdout } = run(hostile, ...key, '--format', format);
    expect([status, ['\u001b', '\u009b', '\u202e'].some((mark) => stdout.includes(mark))]).toEqual([1, false]);
  }
  expect(run(hostile)).toMatchObject({ status: 2, stderr: expect.stringContaining('History tab') });
  expect(run(hostile, '--public-key', join(hostile, 'key')).stderr).toContain('inside the pack');
});

test('a large and deeply nested catalogue does not outgrow a pack', () => {
  const nested = `${'['.repeat(90)}${'0,'.repeat(300_000)}0${']'.repeat(90)}`;
  expect(jsonFile(JSON.parse(nested)).length).toBe(nested.length + 1);
});
