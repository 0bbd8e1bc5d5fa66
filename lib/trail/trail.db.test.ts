import { spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { dataPath } from '@/lib/platform/data-file';
import { db, transaction } from '@/lib/platform/db';
import { encrypt } from '@/lib/platform/encryption';
import { sha256 } from '@/lib/platform/hash';
import { publicKeyOf } from '@/lib/platform/signature';
import { PUBLIC_KEY_FILE } from '@/lib/platform/signature';
import { signer } from '@/lib/platform/signing-key';
import { chainHash } from './chain-hash';
import { erasePayloads } from './erasures';
import { CHECKPOINT_FILE } from './kept-checkpoint';
import { listEvents } from './list-events';
import { trailQuerySchema } from './schemas';
import { keepCheckpoint, resumeTrail, signCheckpoint } from './sign-checkpoint';
import { verifyTrail, type Trust } from './verify-trail';
import { doWork, GATEHOUSE } from './work';

const write = (name: string) => doWork(GATEHOUSE, async (work) => work.record('token.revoked', null, { name }));

test('writers at once leave one unbroken chain, and a change that fails leaves no event', async () => {
  const failing = doWork(GATEHOUSE, async (work) => {
    work.record('token.revoked', null, { name: 'never' });
    throw new Error('The change failed.');
  });
  await Promise.all([
    expect(failing).rejects.toThrow(),
    ...Array.from({ length: 30 }, (_, n) => write(`token \0${n}`)),
  ]);

  const events = await db().trailEvent.findMany({ orderBy: { seq: 'asc' } });
  expect(events.map(({ seq }) => Number(seq))).toEqual(Array.from({ length: 30 }, (_, n) => n + 1));
  events.forEach((event, index) => {
    expect(event.payloadHash).toBe(sha256(event.payload!));
    expect(event.hash).toBe(chainHash(events[index - 1]?.hash ?? '', event));
  });
});

test('the database lets a payload be erased, and nothing else be changed', async () => {
  await write('token');
  const { trailEvent } = db();
  await expect(trailEvent.updateMany({ data: { actorName: 'Someone else' } })).rejects.toThrow('append-only');
  await expect(trailEvent.updateMany({ data: { payload: '{}' } })).rejects.toThrow('append-only');
  await expect(trailEvent.deleteMany()).rejects.toThrow('append-only');
  await expect(db().$executeRaw`TRUNCATE "TrailEvent"`).rejects.toThrow('append-only');
  expect((await trailEvent.updateMany({ where: { seq: 1 }, data: { payload: null } })).count).toBe(1);
});

test('an event of a type that this version does not know is listed by that type', async () => {
  await doWork(GATEHOUSE, async (work) => work.record('later.added' as 'audit.requested', null, {}));
  const admin = { id: 'admin', name: 'Admin', email: 'admin@example.test', role: 'admin', token: null } as const;
  const { items } = await listEvents(admin, trailQuerySchema.parse({}));
  expect(items[0]).toMatchObject({ type: 'later.added', label: 'later.added' });
});

describe('verification', () => {
  /** As the database's owner can, past the trigger. */
  const alter = (...statements: string[]) =>
    transaction(async (tx) => {
      await tx.$executeRaw`SET LOCAL session_replication_role = replica`;
      for (const statement of statements) await tx.$executeRawUnsafe(statement);
    });
  const writeMany = (count: number) =>
    doWork(GATEHOUSE, async (work) => {
      for (let n = 0; n < count; n++) work.record('token.revoked', null, { name: `tökén \ud800 ${n}` });
    });
  const problems = async (trust?: Trust) =>
    (await verifyTrail(trust)).problems.map(({ kind, from, to }) => `${kind} ${from}-${to}`);
  const RESET_HEAD = `UPDATE "TrailHead" SET (seq, hash) = (SELECT seq, hash FROM "TrailEvent" ORDER BY seq DESC LIMIT 1)`;
  const cutAfter = (seq: number) =>
    alter(
      `DELETE FROM "TrailEvent" WHERE seq > ${seq}`,
      `DELETE FROM "TrailCheckpoint" WHERE seq > ${seq}`,
      RESET_HEAD,
    );

  async function recompute() {
    let hash = '';
    const events = await db().trailEvent.findMany({ orderBy: { seq: 'asc' } });
    const updates = events.map((event) => {
      hash = chainHash(hash, event);
      return `UPDATE "TrailEvent" SET hash = '${hash}' WHERE seq = ${event.seq}`;
    });
    await alter(...updates, RESET_HEAD);
  }

  async function empty() {
    const tables = ['TrailEvent', 'TrailCheckpoint', 'TrailErasure', 'SigningKey', 'FiringAlert', 'TrailHead'];
    await alter(...tables.map((table) => `DELETE FROM "${table}"`), `INSERT INTO "TrailHead" VALUES (1, 0, '')`);
    for (const file of [CHECKPOINT_FILE, PUBLIC_KEY_FILE]) rmSync(dataPath(file), { force: true });
  }

  // Ten events, signed at 4 and at 10.
  beforeEach(async () => {
    await empty();
    for (const count of [4, 6]) await writeMany(count).then(keepCheckpoint);
  });

  test('a long trail from before checkpoints verifies, and so does one that is being written and signed', async () => {
    await empty();
    await writeMany(2100);
    expect(await verifyTrail()).toMatchObject({ intact: true, events: 2100, checkpoints: 0, key: null });
    const busy = Array.from({ length: 4 }, () =>
      writeMany(3)
        .then(keepCheckpoint)
        .then(() => problems()),
    );
    expect((await Promise.all(busy)).flat()).toEqual([]);
    await keepCheckpoint();
    expect(await verifyTrail()).toMatchObject({ intact: true, signedThrough: 2112, notes: [] });
  });

  const copyOf = (seq: number, to: number) =>
    `INSERT INTO "TrailEvent" SELECT ${to}, at, type, "actorId", 'Mallory', "serverId", payload, "payloadHash", 'x' FROM "TrailEvent" WHERE seq = ${seq}`;

  test.each([
    [`UPDATE "TrailEvent" SET "actorName" = 'Mallory' WHERE seq = 6`, 'edited 6-6'],
    [`UPDATE "TrailEvent" SET payload = '{}' WHERE seq IN (2, 3)`, 'edited 2-3'],
    [`UPDATE "TrailEvent" SET hash = 'x' WHERE seq = 6`, 'edited 6-6'],
    [`UPDATE "TrailEvent" SET at = 'infinity' WHERE seq = 1`, 'edited 1-1'],
    [`UPDATE "TrailEvent" SET payload = NULL WHERE seq = 7`, 'erased 7-7'],
    [`DELETE FROM "TrailEvent" WHERE seq IN (5, 6)`, 'removed 5-6'],
    [`DELETE FROM "TrailEvent" WHERE seq = 1`, 'removed 1-1'],
    [`DELETE FROM "TrailEvent" WHERE seq > 8`, 'truncated 9-10'],
    [`DELETE FROM "TrailEvent"`, 'truncated 1-10'],
    [copyOf(3, 11), 'inserted 11-11'],
    [copyOf(3, -1), 'inserted -1--1'],
    [`UPDATE "TrailCheckpoint" SET hash = 'x' WHERE seq = 4`, 'checkpoint 4-4'],
  ])('%s is named', async (statement, problem) => {
    await alter(statement);
    expect(await problems()).toEqual([problem]);
  });

  test('an event inserted in the middle is named', async () => {
    await alter(
      `UPDATE "TrailEvent" SET seq = seq + 100 WHERE seq >= 6`,
      `UPDATE "TrailEvent" SET seq = seq - 99 WHERE seq > 100`,
      copyOf(3, 6),
    );
    expect(await problems()).toContain('inserted 6-6');
    expect(await problems()).not.toContain('inserted 11-11');
  });

  test('a recomputed chain is named, with or without its checkpoints, and is not signed', async () => {
    await alter(`UPDATE "TrailEvent" SET "actorName" = 'Mallory' WHERE seq = 6`);
    await recompute();
    expect(await problems()).toEqual(['rewritten 5-10']);
    await alter(`DELETE FROM "TrailCheckpoint"`);
    await write('later');
    await expect(keepCheckpoint()).rejects.toThrow('not the same any more');
    expect(await db().firingAlert.count()).toBe(1);
    expect(await problems()).toEqual(['rewritten 1-10']);
  });

  test('a tail removed with its checkpoints shows against the data folder’s, or one kept elsewhere', async () => {
    const checkpoint = await signCheckpoint();
    await cutAfter(4);
    expect(await problems()).toEqual(['truncated 5-10']);
    rmSync(dataPath(CHECKPOINT_FILE));
    expect((await verifyTrail()).notes.join()).toContain('no checkpoint from outside');
    expect(await problems({ checkpoints: [checkpoint] })).toEqual(['truncated 5-10']);
  });

  test('only a signed erasure excuses a missing payload', async () => {
    const events = await db().trailEvent.findMany({ where: { seq: { in: [2, 3, 5] } }, orderBy: { seq: 'asc' } });
    await erasePayloads(db(), await signer(), events);
    expect(await verifyTrail()).toMatchObject({ intact: true, erasedByRetention: 3 });
    await alter(`UPDATE "TrailEvent" SET payload = NULL WHERE seq = 4`);
    expect(await problems()).toEqual(['erased 4-4']);
    await alter(`UPDATE "TrailErasure" SET ranges = '[[2,5]]'`);
    expect(await problems()).toEqual(['erased 2-5']);
  });

  test('a signing key that was deleted or replaced is noticed, and the public key is enough to verify', async () => {
    const { publicKey } = await signer();
    const other = generateKeyPairSync('ed25519').privateKey;
    expect(await problems({ publicKey: publicKeyOf(other) })).toEqual(['checkpoint 4-10', 'checkpoint 10-10']);
    const ciphertext = encrypt(other.export({ type: 'pkcs8', format: 'pem' }), 'evidence:uploaded');
    await db().signingKey.updateMany({ data: { ciphertext } });
    await expect(verifyTrail()).rejects.toThrow('signing key cannot be read');
    expect(await problems({ publicKey })).toEqual([]);
    await db().signingKey.deleteMany();
    await expect(keepCheckpoint()).rejects.toThrow('no signing key');
    expect(await problems()).toEqual(['key null-null']);
  });

  test('after a restore an operator resumes, which also holds for a machine with the old checkpoint', async () => {
    await expect(resumeTrail(GATEHOUSE, 'No cause.')).rejects.toThrow('intact');
    const stale = readFileSync(dataPath(CHECKPOINT_FILE));
    const stream = {
      id: 'siem',
      name: 'SIEM',
      kind: 'otlp',
      target: '',
      ciphertext: Buffer.of(),
      createdAt: new Date(),
    };
    await db().stream.create({ data: { ...stream, cursors: { create: { source: 'trail', seq: 10 } } } });
    await cutAfter(4);
    await writeMany(8);
    await expect(keepCheckpoint()).rejects.toThrow('gatehouse trail resume');
    expect(await resumeTrail(GATEHOUSE, 'Restored.')).toMatchObject({ seq: 13, resumed: true });
    expect((await db().streamCursor.findFirstOrThrow()).seq).toBe(4n);
    expect(await db().firingAlert.count()).toBe(0);
    writeFileSync(dataPath(CHECKPOINT_FILE), stale);
    await write('later').then(keepCheckpoint);
    expect(await verifyTrail()).toMatchObject({ intact: true, signedThrough: 14, notes: [expect.any(String)] });
  });

  test('the command exits with 0, 1 or 2', { tags: ['slow'] }, async () => {
    const run = (...words: string[]) =>
      spawnSync('node', ['bin/gatehouse.mjs', 'trail', ...words], { encoding: 'utf8' });
    const file = dataPath('kept-elsewhere.json');
    writeFileSync(file, run('checkpoint').stdout);
    expect(run('verify', '--checkpoint', file, '--public-key', dataPath(PUBLIC_KEY_FILE)).status).toBe(0);
    expect(run('verify', '--public-key', file)).toMatchObject({ status: 2, stderr: expect.stringContaining('PEM') });
    await cutAfter(7);
    const { status, stdout } = run('verify', '--format', 'json');
    expect([status, JSON.parse(stdout).problems]).toMatchObject([1, [{ kind: 'truncated', from: 8, to: 10 }]]);
  });

  test('resuming signs again, and hides no damage', async () => {
    await alter(copyOf(3, 11));
    await resumeTrail(GATEHOUSE, 'Reported.');
    await write('later').then(keepCheckpoint);
    expect(await problems()).toEqual(['edited 11-11']);
  });
});
