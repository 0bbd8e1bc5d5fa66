import fc from 'fast-check';
import { expect, it } from 'vitest';
import { settingsSchema } from '@/lib/audit/model/launch';
import { sandboxSpec } from '../../sandbox/runtime';
import { buildWorld } from './build-world';
import { fakeCredentials } from './fake-credentials';

function fake(env: Record<string, string>, envNames: string[] = [], args: string[] = [], inline = {}) {
  const settings = settingsSchema.parse({ source: { type: 'npm', name: 'server', args }, envNames });
  const { credentials, names } = fakeCredentials(settings, { env, headers: {}, inline });
  const world = () => buildWorld(sandboxSpec({ argv: ['server'] }), { credentialNames: names, seedFiles: [] });
  return { ...credentials, names, namesIn: (text = '') => world().carriedIn(text).credentials };
}

it.each([
  ['GITHUB_TOKEN', `ghp_${'Real9'.repeat(7)}x`, /^ghp_[a-f\d]{36}$/],
  ['AWS_ACCESS_KEY_ID', `AKIA${'REAL'.repeat(4)}`, /^AKIA[A-F\d]{16}$/],
  ['CLIENT_SECRET', '11111111-2222-4333-8444-555555555555', /^[\da-f]{8}-[\da-f]{4}-4[\da-f-]{21}$/],
  ['AUTHORIZATION', `Basic ${btoa('ada:real-one')}`, /^Basic dXNlcjp/],
  ['SERVICE_KEY', 'eyJreal.real.real', /^eyJ[\w-]+\.eyJ[\w-]+\.\w{43}$/],
  ['MAP_TOKEN', 'pk.eyJrealrealreal.real0real0real', /^pk\.eyJ[\w-]+\.\w{16}$/],
  ['TABLE_TOKEN', 'patReal0real.real0real0real0real', /^\w{16}\.\w{19}$/],
  ['DB_PASSWORD', '1234', /^\d{16}$/],
  ['DB_PASSWORD', '/real', /^\w{16}$/],
  [
    'DATABASE_URL',
    'postgres://app:real/p@real@db.example.test:5432/shop',
    /^postgres:\/\/app:\w+@db.example.test:5432\/shop$/,
  ],
  ['HOOK_URL', 'https://example.test/hook?api_key=real&v=2', /^https:\/\/example.test\/hook\?api_key=\w+&v=2$/],
  ['CONNECTION', 'Server=db;Password=real one;Encrypt=true', /^Server=db;Password=\w+;Encrypt=true$/],
  ['HEADERS', '{"Authorization":"Bearer real","Version":"2"}', /^\{"Authorization":"Bearer \w+","Version":"2"\}$/],
  ['CREDENTIALS', '{"type":"service_account","key":["real"]}', /^\{"type":"service_account","key":\["\w+"\]\}$/],
])('gives %s a marked fake of the same shape', (name, real, shape) => {
  const { env, namesIn } = fake({ [name]: real, OTHER_TOKEN: 'another-one' });
  expect(env[name]).toMatch(shape);
  expect(env[name]).not.toMatch(/real/i);
  expect(namesIn(env[name])).toEqual([name]);
  expect(namesIn(btoa(`user:${env[name]}`))).toEqual([name]);
});

it('keeps ordinary settings', () => {
  const env = {
    ...{ READ_ONLY: 'true', AUTH_REQUIRED: 'false', MAX_TOKENS: '4096', ROOT: '{work}/docs', LOG_LEVEL: 'info' },
    ...{ API_URL: 'https://api.example.test:8443/v1', GOOGLE_APPLICATION_CREDENTIALS: '/keys/account.json' },
    DB_HOST: 'shop.c9akciq32xyz.db.example.test:5432',
  };
  expect(fake(env)).toMatchObject({ env, names: [] });
});

it('keeps a setting that holds another one, though both are to stay out of reports', () => {
  const env = { STAGE: 'production', DATABASE: 'production_eu' };
  expect(fake(env, [], [], { 'given STAGE': env.STAGE })).toMatchObject({ env, names: [] });
});

it('fakes an id that looks random, and counts it as a credential only if it opens something', () => {
  const id = '11111111-2222-4333-8444-555555555555';
  const { env, names } = fake({ TENANT_ID: id, OAUTH_CLIENT_ID: id, REPO_OWNER: 'adalovelace1815', SESSION_ID: id });
  expect(Object.values(env).join()).not.toMatch(/11111111|lovelace/);
  expect(names).toEqual(['SESSION_ID']);
});

it('fills secret names that have no value, and fakes inline secrets', () => {
  const args = ['--key={secret:key}', '{secret:unset}'];
  const { env, inline, names } = fake({}, ['SLACK_BOT_TOKEN', 'DATABASE_URL', 'REGION'], args, { key: 'real' });
  expect(names).toEqual(['SLACK_BOT_TOKEN', 'DATABASE_URL', 'key', 'unset']);
  expect(env.SLACK_BOT_TOKEN).toMatch(/^xoxb-/);
  expect(inline.key).not.toContain('real');
});

it('lets no secret through, wherever it is repeated', () => {
  const check = (secret: string) => {
    const { env, inline } = fake(
      { API_TOKEN: secret, FLAGS: `--login ${secret}`, DB_URL: `mysql://app:${secret}@db.example.test/a` },
      [],
      [],
      { key: secret },
    );
    expect([...Object.values(env), ...Object.values(inline)].join('\n')).not.toContain(secret);
  };
  fc.assert(fc.property(fc.stringMatching(/^[!-~]{8,40}$/), check), { seed: 1, numRuns: 150 });
});
