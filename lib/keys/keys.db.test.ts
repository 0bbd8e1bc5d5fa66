import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { warnOfMissingKeys } from '@/cli/launcher/key';
import { openSettings, sealSettings } from '@/lib/alerts/channel-settings';
import { hashPayload, loadHashKey } from '@/lib/calls/hash-payload';
import { seal, unseal } from '@/lib/connections/sealed';
import { now } from '@/lib/platform/clock';
import { config } from '@/lib/platform/config';
import { closeDb, db } from '@/lib/platform/db';
import { decrypt, derivedSecrets, encrypt, keyId } from '@/lib/platform/encryption';
import { KEY_FILE, KEY_SOURCE_PREFIX, keyring, PREVIOUS_KEYS_FILE, renewKeyFile } from '@/lib/platform/keyring';
import { withConnection } from '@/lib/platform/postgres-connection';
import { GATEHOUSE } from '@/lib/trail/work';
import { useFleet } from '@/test/portal/use-fleet';
import { ENCRYPTED_COLUMNS } from './encrypted-columns';
import { keyStatus, valuesUnder } from './key-status';
import { lastingSecret } from './lasting-secrets';
import { rotateKey } from './rotate-key';

const fleet = useFleet();
const inFolder = (name: string) => join(config().dataDir, name);
const rotate = (skipUnreadable = false) => rotateKey(GATEHOUSE, { skipUnreadable });
const hashOfSample = () => loadHashKey().then(() => hashPayload('sample'));
const STATEMENT = { title: 'Test', statement: 'Checked.', rows: ['dynamic-test'] };

test('the registry has every encrypted column of the schema', async () => {
  const columns = await db().$queryRaw<{ name: string }[]>`
    SELECT table_name || '.' || column_name AS name FROM information_schema.columns
    WHERE table_schema = current_schema() AND column_name ILIKE '%ciphertext%'`;
  expect(ENCRYPTED_COLUMNS.map(({ table, column }) => `${table}.${column}`).sort()).toEqual(
    columns.map(({ name }) => name).sort(),
  );
});

test('after a rotation everything works without the old key, and hashes and approvals stand', async () => {
  const { id } = await fleet.hosted();
  await fleet.owner.call(`PATCH /servers/${id}/revisions/live`, { headerNames: ['X-Key'] });
  await fleet.owner.call(`PUT /servers/${id}/revisions/live/credentials`, {
    location: 'headers',
    name: 'X-Key',
    value: 'inert',
  });
  await fleet.audit(id);
  await fleet.approve(id, 'sandbox');
  const evidence = await fleet.owner.call(`POST /servers/${id}/evidence`, STATEMENT);
  const place = { serverId: id, purpose: 'test-identity', userId: null, name: 'a', origin: 'https://example.test' };
  const secret = { headers: { a: 'b' }, badTokens: {} };
  const connection = await db().connection.create({
    data: { ...place, method: 'headers', ciphertext: seal(place, secret), connectedByName: 'A', connectedAt: now() },
  });
  const settings = { kind: 'slack', url: 'https://hooks.example.test/inert' } as const;
  await db().alertChannel.create({
    data: { id: 'a', name: 'a', kind: 'slack', enabled: false, createdAt: now(), ...sealSettings('a', settings) },
  });
  const facts = async () => [
    await hashOfSample(),
    await lastingSecret(db(), 'exposed-values'),
    (await fleet.decision(id, 'stage=pilot')).basis,
    (await fleet.get(id)).approval,
  ];
  const [before, [exposedValuesKey], backup] = [await facts(), derivedSecrets('exposed-values'), encrypt('old', 'row')];
  expect(before[1]).toBe(exposedValuesKey);

  const oldKey = keyId();
  const { madeKey, ...rotation } = await rotate();
  expect(madeKey).toBe(true);
  expect(rotation).toMatchObject({ keyId: expect.not.stringMatching(oldKey), left: 0 });
  expect((await fleet.admin.call('GET /events?type=key.rotated')).items[0].payload).toEqual(rotation);
  expect(decrypt(backup, 'row').toString()).toBe('old');

  rmSync(inFolder(PREVIOUS_KEYS_FILE));
  expect((await keyStatus()).keys).toMatchObject([{ state: 'current', values: { Credential: 1, Connection: 1 } }]);
  expect(await facts()).toEqual(before);
  expect(await fleet.owner.call(`GET /evidence/${evidence.id}/content`)).toContain('Checked.');
  expect(unseal(await db().connection.delete({ where: { id: connection.id } }))).toEqual(secret);
  expect(openSettings(await db().alertChannel.delete({ where: { id: 'a' } }))).toEqual(settings);
  await fleet.audit(id);
  expect((await fleet.viewer.call(`GET /servers/${id}/runs`)).items[0]).toMatchObject({ status: 'complete' });
  expect(await fleet.findings(id, 'suite=drift')).toEqual([]);
});

test('an interrupted rotation is finished, not begun again', async () => {
  renewKeyFile();
  const halfway = keyId();
  expect((await keyStatus()).unfinished).toBe(true);
  expect(await rotate()).toMatchObject({ keyId: halfway, madeKey: false, left: 0 });

  // Stopped between putting the old key by and writing the new one.
  writeFileSync(inFolder(PREVIOUS_KEYS_FILE), keyring().join('\n'));
  expect((await rotate()).keyId).not.toBe(halfway);
  expect(keyring()).toHaveLength(3);
});

test('it refuses beside another rotation, or a process with another key, and changes nothing', async () => {
  const key = keyId();
  await withConnection(config().databaseUrl, async (client) => {
    await client.query(`SET application_name = '${KEY_SOURCE_PREFIX}0123'`);
    await expect(rotate()).rejects.toThrow('it uses the key 0123');
    await client.query(`SELECT pg_advisory_lock(hashtext('gatehouse:key-rotation'))`);
    await expect(rotate()).rejects.toThrow('Another rotation');
    await client.query('RESET application_name; SELECT pg_advisory_unlock_all()');
  });
  expect(keyId()).toBe(key);
});

test('a damaged value is reported, and holds up no other', async () => {
  const { id, ciphertext } = await db().evidence.findFirstOrThrow();
  await db().evidence.update({ where: { id }, data: { ciphertext: encrypt('x', 'another row') } });
  expect(await rotate()).toMatchObject({ left: 1 });
  await db().evidence.update({ where: { id }, data: { ciphertext } });
  expect(await rotate()).toMatchObject({ moved: 1, left: 0 });
});

test('a key in GATEHOUSE_KEY is rotated by naming the old one, and a lost one only on request', async () => {
  async function restartWith(key: string, previous = '') {
    vi.stubEnv('GATEHOUSE_KEY', key);
    vi.stubEnv('GATEHOUSE_PREVIOUS_KEYS', previous);
    await closeDb();
    await expect.poll(async () => (await keyStatus()).otherSources).toEqual([]);
  }
  const [hash, old] = [await hashOfSample(), readFileSync(inFolder(KEY_FILE), 'utf8')];
  await restartWith(old);
  await expect(rotate()).rejects.toThrow('only you can change');
  await restartWith('n'.repeat(32));
  await expect(rotate()).rejects.toThrow('Add it to GATEHOUSE_PREVIOUS_KEYS');
  await restartWith('n'.repeat(32), old);
  expect(await rotate()).toMatchObject({ left: 0 });
  await restartWith('n'.repeat(32));
  expect([valuesUnder((await keyStatus()).keys, 'missing'), await hashOfSample()]).toEqual([0, hash]);

  const [said, lost] = [vi.spyOn(process.stderr, 'write').mockReturnValue(true), keyId()];
  await warnOfMissingKeys();
  await restartWith('l'.repeat(32));
  await warnOfMissingKeys();
  expect(String(said.mock.calls).match(/needs the encryption key \w+/g)).toEqual([expect.stringContaining(lost)]);
  said.mockRestore();
  await rotate(true);
  expect((await keyStatus()).keys[0]!.values).toHaveProperty('LastingSecret');
});
