import { generateKeyPairSync } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { DAY, MINUTE, moveClock } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { GATEHOUSE } from '@/lib/trail/work';
import type { Account } from '@/test/fixtures/auth/accounts';
import { startIdentityProvider, type IdentityProvider } from '@/test/fixtures/auth/identity-provider';
import { logIn } from '@/test/fixtures/auth/log-in';
import { callerFor, person, send, type Caller } from '@/test/portal/caller';
import { createSetupLink } from '../create-setup-link';
import { resetPasswordAsOperator } from '../invitations';
import { actorOfSession, signIn } from '../sessions';
import { admit } from './admit';
import { beginSso, completeSso } from './code-flow';

const PORTAL = 'http://127.0.0.1:3000';
const MAPPINGS = [
  { group: 'Security', role: 'reviewer', audiences: ['Pilot'], tenant: 'acme' },
  { group: 'staff', role: 'viewer' },
];
let provider: IdentityProvider;
let admin: Caller;

function use(next: IdentityProvider) {
  provider = next;
  for (const [name, value] of Object.entries(next.settings)) vi.stubEnv(name, value);
}
beforeAll(async () => use(await startIdentityProvider(PORTAL)));
afterEach(() => Object.assign(provider.options, { intercept: undefined, editMetadata: undefined }));
afterAll(() => provider.close());

async function callback(account: Account, edit: (url: URL) => void = () => {}) {
  const { url, attempt } = await beginSso();
  const address = new URL(url);
  edit(address);
  return { query: (await logIn(address, account)).searchParams, attempt };
}

async function enter(account: Account, groups: unknown, claims: object = {}) {
  provider.claims[account] = { email: `${account}@example.test`, email_verified: true, groups, ...claims };
  const { query, attempt } = await callback(account);
  return callerFor((await actorOfSession(await admit(await completeSso(query, attempt), 'test')))!);
}
const stored = (id: string) => db().user.findUniqueOrThrow({ where: { id } });
const eventsOf = async (type: string) => (await admin.call(`GET /events?type=${type}`)).items;

test('the admin group makes the first admin, which spends the setup link', async () => {
  await createSetupLink();
  admin = await enter('acme-admin', ['Platform'], { name: 'Ada' });
  expect(await admin.call('GET /me')).toMatchObject({ name: 'Ada', role: 'admin', singleSignOn: true });
  expect(await db().invitation.count()).toBe(0);
  await admin.call('PUT /single-sign-on/mappings', { mappings: MAPPINGS });
  expect(JSON.stringify(await admin.call('GET /single-sign-on'))).not.toContain('inert secret');
});

test('someone in no mapped group is refused, gets no account, and is in the trail', async () => {
  await expect(enter('acme-member', ['security'])).rejects.toThrow('in no group that has access');
  expect(await db().user.count()).toBe(1);
  expect((await eventsOf('session.refused'))[0].payload).toMatchObject({ reason: 'no-group', groups: ['security'] });
});

test('role, audiences, tenant and address follow each sign-in, and losing all groups ends all access', async () => {
  const me = await enter('acme-member', ['staff', 'Security', 'other']);
  expect(await stored(me.id)).toMatchObject({
    role: 'reviewer',
    groups: ['pilot', 'security', 'staff'],
    tenant: 'acme',
  });
  await me.call('POST /tokens', { name: 'CI', scopes: ['read'] });
  await me.call('POST /gateway-tokens', { name: 'Laptop' });

  const email = 'renamed@example.test';
  expect(await enter('acme-member', 'staff', { email })).toMatchObject({ id: me.id, role: 'viewer', email });
  expect(await stored(me.id)).toMatchObject({ groups: ['staff'], tenant: null });
  expect(JSON.stringify(await eventsOf('user.changed'))).toContain('"before":"reviewer"');

  await expect(enter('acme-member', undefined)).rejects.toThrow('no group');
  expect((await admin.call(`GET /users?q=${email}`)).items).toMatchObject([
    { sessions: 0, tokens: 0, gatewayTokens: 0, groups: [] },
  ]);
  expect((await enter('acme-member', ['Security'])).id).toBe(me.id);
});

test('an account is linked only on a verified address, to one identity, and not while disabled', async () => {
  const { id, email } = await person('owner');
  await admin.call('POST /invitations', { email: 'invited@example.test', role: 'viewer' });
  for (const claimed of [email, 'invited@example.test']) {
    const claims = { email: claimed, email_verified: false };
    await expect(enter('acme-colleague', ['staff'], claims)).rejects.toThrow('not verified');
  }
  expect((await enter('acme-colleague', ['staff'], { email })).id).toBe(id);
  await expect(enter('globex-member', ['staff'], { email })).rejects.toThrow('another identity');
  await admin.call(`PATCH /users/${id}`, { disabled: true });
  await expect(enter('acme-colleague', ['staff'], { email })).rejects.toThrow('disabled');
  await admin.call(`DELETE /users/${id}/identity`);
  await expect(enter('globex-member', ['staff'], { email })).rejects.toThrow('disabled');
  await admin.call(`PATCH /users/${id}`, { disabled: false });
  expect((await enter('globex-member', ['staff'], { email })).id).toBe(id);
});

test('a changed mapping applies at once, but not over another admin’s change or against oneself', async () => {
  const { basis } = await admin.call('GET /single-sign-on');
  const put = (mappings: object[], more = {}) => ['PUT /single-sign-on/mappings', { mappings, ...more }] as const;
  const me = await enter('acme-member', ['Security']);
  await admin.call(...put([{ group: 'Security', role: 'admin' }], { basis }));
  const promoted = callerFor((await actorOfSession(me.sessionId!))!);
  expect(await promoted.refused(...put([]))).toMatch(/^409 This would take your own/);
  expect(await admin.refused(...put([], { basis }))).toMatch(/^409 Someone has changed/);
  expect(await admin.refused(...put([MAPPINGS[1]!, MAPPINGS[1]!]))).toMatch(/only once/);
  await admin.call(...put([]));
  expect(await actorOfSession(me.sessionId!)).toBeNull();
  await admin.call(...put(MAPPINGS));
});

test('the last admin keeps the role whatever their groups', async () => {
  expect((await enter('acme-admin', ['staff'])).role).toBe('admin');
  await expect(enter('acme-admin', [])).rejects.toThrow('no group');
  expect((await stored(admin.id)).role).toBe('admin');
  expect(await eventsOf('user.kept-as-admin')).toHaveLength(2);
});

test('a callback needs its own attempt, nonce and verifier, works once, and expires', async () => {
  const [one, two] = [await callback('acme-member'), await callback('acme-member')];
  await expect(completeSso(one.query, two.attempt)).rejects.toThrow('another browser');
  await completeSso(one.query, one.attempt);
  await expect(completeSso(one.query, one.attempt)).rejects.toThrow('could not complete');
  for (const name of ['nonce', 'code_challenge']) {
    const { query, attempt } = await callback('acme-member', (url) => url.searchParams.set(name, 'x'.repeat(43)));
    await expect(completeSso(query, attempt), name).rejects.toThrow('could not complete');
  }
  const denied = new URLSearchParams({ error: 'access_denied', state: two.query.get('state')!, iss: provider.issuer });
  await expect(completeSso(denied, two.attempt)).rejects.toThrow('did not let you in');
  moveClock(16 * MINUTE);
  await expect(completeSso(two.query, two.attempt)).rejects.toThrow('took too long');
});

test('a failing userinfo or a foreign signature lets nobody in, and takes nothing away', async () => {
  const me = await enter('acme-member', ['Security']);
  const foreign = generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.export({ format: 'jwk' });
  const { keys } = await (await fetch(`${provider.issuer}/jwks`)).json();
  for (const [path, status, body] of [
    ['/me', 503, {}],
    ['/jwks', 200, { keys: [{ ...keys[0], ...foreign }] }],
  ] as const) {
    provider.options.intercept = (request, response) =>
      request.url === path &&
      !!response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    await expect(enter('acme-member', ['Security']), path).rejects.toThrow('could not complete');
  }
  expect(await actorOfSession(me.sessionId!)).toMatchObject({ role: 'reviewer' });
});

test('another provider, with its groups in the ID token under another name, takes over by verified address', async () => {
  const { id } = await enter('acme-member', ['Security']);
  await provider.close();
  use(await startIdentityProvider(PORTAL, { inIdToken: true }));
  vi.stubEnv('GATEHOUSE_OIDC_GROUPS_CLAIM', 'realm.roles');
  vi.stubEnv('GATEHOUSE_OIDC_CLIENT_AUTH', 'basic');
  expect(await enter('acme-member', [], { realm: { roles: ['staff'] } })).toMatchObject({ id, role: 'viewer' });
  expect(provider.requests).not.toContain('GET /me');
});

test('with passwords off, only one set through the command works, and for a day', async () => {
  const password = 'a long enough password';
  const accept = ({ link }: { link: string }) =>
    send(null, 'POST /invitation-acceptances', { token: new URL(link).hash.slice(1), name: 'Somebody', password });
  const start = (email: string) => signIn({ email, password, userAgent: 'test' });
  const invite = (email: string) => admin.call('POST /invitations', { email, role: 'viewer' });
  await accept(await invite('local@example.test'));
  const pending = await invite('late@example.test');

  vi.stubEnv('GATEHOUSE_PASSWORDS', 'off');
  onTestFinished(() => void vi.stubEnv('GATEHOUSE_PASSWORDS', ''));
  await expect(start('local@example.test')).rejects.toThrow('turned off');
  await expect(invite('new@example.test')).rejects.toThrow('turned off');
  expect((await accept(pending)).status).toBe(409);

  await accept(await resetPasswordAsOperator(GATEHOUSE, admin.email));
  expect(await actorOfSession(await start(admin.email))).toMatchObject({ role: 'admin' });
  moveClock(DAY + MINUTE);
  await expect(start(admin.email)).rejects.toThrow('turned off');
});
