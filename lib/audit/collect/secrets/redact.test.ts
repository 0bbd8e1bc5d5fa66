import fc from 'fast-check';
import { expect, it } from 'vitest';
import { redactorFor } from './redact';

const withEnv = (env: Record<string, string>) => redactorFor({ env, headers: {}, inline: {} });

it('leaves a catalogue alone for ordinary values', () => {
  const env = {
    LOG_LEVEL: 'info',
    MAX_TOKENS: '4096',
    API_KEY: 'test',
    DB_PASSWORD: 'password',
    AUTH_MODE: 'interactive',
    API_URL: 'https://api.example.test/v1',
    MODEL: 'small-model-3-20260101',
    TOOLSETS: 'pull_requests',
  };
  const catalogue = { description: Object.values(env).join(' '), maximum: 4096, info: true };
  expect(withEnv(env).json(catalogue)).toEqual(catalogue);
});

it.each([
  [{ PASSWORD: 'fixt2re' }, 'fixt2re'],
  [{ ANYTHING: 'a1b2c3d4e5f6g7h8' }, 'a1b2c3d4e5f6g7h8'],
  [{ DATABASE_URL: 'postgresql://me:fixture%40pass@db.example.test/db' }, 'fixture@pass'],
  [{ HEADERS: '{"Authorization": "Bearer fixture-token"}' }, 'fixture-token'],
  [{ AUTH: `Basic ${btoa('me:fixture-pass')}` }, 'fixture-pass'],
])('finds the secret in %o, in keys and values', (env, secret) => {
  expect(withEnv(env).json({ [secret]: [`is ${secret}.`] })).toEqual({ '[redacted]': ['is [redacted].'] });
});

it('hides even a weak secret in a message', () => {
  expect(withEnv({ API_KEY: 'test', LOG_LEVEL: 'info' }).text('info: latest key "test"')).toBe(
    'info: latest key "[redacted]"',
  );
});

it('hides any secret in its usual encodings', () => {
  const secrets = fc.string({ unit: 'grapheme', minLength: 12, maxLength: 40 }).map((text) => `k${text}9`);
  fc.assert(
    fc.property(secrets, fc.string({ maxLength: 5 }), (secret, before) => {
      const bytes = Buffer.from(`${before}${secret}!`);
      const encoded = ['hex', 'base64', 'base64url'].map((encoding) => bytes.toString(encoding as BufferEncoding));
      for (const form of [secret, encodeURIComponent(secret), JSON.stringify(secret), ...encoded]) {
        expect(withEnv({ TOKEN: secret }).json(form)).toContain('[redacted]');
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
