import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { typescriptArgs } from '@/test/launcher/typescript-args';
import { decrypt, derivedSecrets, encrypt } from './encryption';
import { KEY_FILE } from './keyring';

let dataDir: string;

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-key-'));
  vi.stubEnv('DATABASE_URL', 'postgresql://127.0.0.1/unused');
  vi.stubEnv('GATEHOUSE_DATA_DIR', dataDir);
  vi.stubEnv('GATEHOUSE_KEY', '');
});
afterEach(() => rmSync(dataDir, { recursive: true }));

test('any bytes come back, and only under their own context', () => {
  const property = fc.property(fc.uint8Array(), fc.string(), (plain, context) => {
    const sealed = encrypt(plain, context);
    expect(decrypt(sealed, context)).toEqual(Buffer.from(plain));
    expect(() => decrypt(sealed, `${context}x`)).toThrow('belongs to another record');
  });
  fc.assert(property, { seed: 1 });
});

test('changing or cutting any byte is noticed', () => {
  const sealed = encrypt('value', 'row');
  sealed.forEach((byte, index) => {
    expect(() => decrypt(sealed.with(index, byte ^ 1), 'row')).toThrow(/damaged|encrypted with key/);
    expect(() => decrypt(sealed.slice(0, index), 'row')).toThrow('damaged');
  });
});

test('equal values do not look equal', () => {
  expect(encrypt('value', 'row')).not.toEqual(encrypt('value', 'row'));
});

test('the stored format and derived secrets stay as released', () => {
  vi.stubEnv('GATEHOUSE_KEY', 'k'.repeat(32));
  expect(
    decrypt(Buffer.from('ASadCKCEtcv8+qqNPT2qqSW95wfVS7w0vK6ermBbQzQxEpt5BqFNiab0', 'base64'), 'row').toString(),
  ).toBe('value');
  expect(derivedSecrets('sessions')).toEqual(['pPtewd2BANVD8VsDX0-1VB-vrbvbPn2v1fiRuSiBx30']);
  expect(derivedSecrets('links')).not.toEqual(derivedSecrets('sessions'));
});

test('a wrong key is named as the cause, and the key file’s text works as GATEHOUSE_KEY', () => {
  const sealed = encrypt('value', 'row');
  vi.stubEnv('GATEHOUSE_KEY', 'another key of more than 32 characters');
  expect(() => decrypt(sealed, 'row')).toThrow(/encrypted with key \w{16}.*set GATEHOUSE_KEY/);
  vi.stubEnv('GATEHOUSE_KEY', readFileSync(join(dataDir, KEY_FILE), 'utf8'));
  expect(decrypt(sealed, 'row').toString()).toBe('value');
});

test.each([`${'a'.repeat(32)}, OLD`, `OLD\n${'a'.repeat(32)}`, 'OLD,'])('previous keys decrypt: %j', (list) => {
  const old = 'o'.repeat(32);
  vi.stubEnv('GATEHOUSE_KEY', old);
  const sealed = encrypt('value', 'row');
  vi.stubEnv('GATEHOUSE_KEY', 'n'.repeat(32));
  vi.stubEnv('GATEHOUSE_PREVIOUS_KEYS', list.replace('OLD', old));
  expect(decrypt(sealed, 'row').toString()).toBe('value');
  vi.stubEnv('GATEHOUSE_PREVIOUS_KEYS', '');
});

test('an emptied key file is reported, not replaced', () => {
  writeFileSync(join(dataDir, KEY_FILE), '');
  expect(() => encrypt('value', 'row')).toThrow('Restore it from your backup');
  expect(readFileSync(join(dataDir, KEY_FILE), 'utf8')).toBe('');
});

test('processes that start together agree on one private key file', async () => {
  const args = typescriptArgs(`console.log((await import('@/lib/platform/encryption')).derivedSecrets('race')[0])`);
  const results = await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args)));
  expect(results.map(({ stdout }) => stdout.trim())).toEqual(Array(3).fill(derivedSecrets('race')[0]));
  expect(readdirSync(dataDir)).toEqual([KEY_FILE]);
  expect(statSync(join(dataDir, KEY_FILE)).mode & 0o777).toBe(0o600);
});
