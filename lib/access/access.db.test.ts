import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, moveClock } from '@/lib/platform/clock';
import { callerFor, send, type Caller } from '@/test/portal/caller';
import { createSetupLink } from './create-setup-link';
import { actorOfSession, signIn } from './sessions';

const password = 'a long enough password';
const tokenOf = (link: string | null) => new URL(link!).hash.slice(1);
const accept = (link: string | null, fields: object = {}) =>
  send(null, 'POST /invitation-acceptances', { token: tokenOf(link), name: 'Somebody', password, ...fields });
const start = (email: string, attempt = password) => signIn({ email, password: attempt, userAgent: 'test' });
const signedIn = async (email: string) => callerFor((await actorOfSession(await start(email)))!);
const withToken = (token: string, route: string, body?: unknown) =>
  send(null, route, body, { authorization: `Bearer ${token}` });

let admin: Caller;
async function join(email: string, role = 'reviewer') {
  await accept((await admin.call('POST /invitations', { email, role })).link);
  return signedIn(email);
}

test('the newest setup link creates the first admin, once', async () => {
  const [replaced, link] = [await createSetupLink(), await createSetupLink()];
  expect((await accept(replaced, { email: 'admin@example.test' })).status).toBe(401);
  expect((await accept(link, { email: 'admin@example.test', password: 'short' })).body.error.fields).toHaveProperty(
    'password',
  );
  const replies = await Promise.all([
    accept(link, { email: 'Admin@example.test' }),
    accept(link, { email: 'admin@example.test' }),
  ]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 401]);
  expect(await createSetupLink()).toBeNull();
  admin = await signedIn(' ADMIN@example.test ');
  expect(admin.role).toBe('admin');
  expect(await admin.refused(`PATCH /users/${admin.id}`, { role: 'viewer' })).toMatch(/^409 This is the last admin/);
});

test('an invitation is for its own address and role, and can expire or be revoked', async () => {
  const invite = (email: string) => admin.call('POST /invitations', { email, role: 'viewer' });
  expect((await accept((await invite('invited@example.test')).link, { email: 'other@example.test' })).body.email).toBe(
    'invited@example.test',
  );
  const [revoked, expired] = [await invite('revoked@example.test'), await invite('late@example.test')];
  await admin.call(`DELETE /invitations/${revoked.id}`);
  expect((await accept(revoked.link)).status).toBe(401);
  moveClock(8 * DAY);
  expect((await accept(expired.link)).status).toBe(401);
});

test('guesses are throttled, in parallel too, alike for known and unknown addresses', async () => {
  const { email } = await join('guessed@example.test');
  for (const address of [email, 'nobody@example.test']) {
    const codes = await Promise.all(
      Array.from({ length: 8 }, () => start(address, 'wrong').catch((error) => error.code)),
    );
    expect(codes.sort()).toEqual([...Array(3).fill('throttled'), ...Array(5).fill('unauthenticated')]);
  }
  await expect(start(email)).rejects.toThrow('Too many attempts');
  moveClock(16 * MINUTE);
  expect(await actorOfSession(await start(email))).toMatchObject({ email });
});

test('a session ends when it is revoked, left idle, or the password is changed elsewhere', async () => {
  const me = await join('sessions@example.test');
  const [revoked, other] = [await start(me.email), await start(me.email)];
  expect(await admin.refused(`DELETE /sessions/${revoked}`)).toMatch(/^404/);
  await me.call(`DELETE /sessions/${revoked}`);
  expect(await actorOfSession(revoked)).toBeNull();
  expect(await me.refused('PUT /me/password', { currentPassword: 'wrong', password: `${password}!` })).toMatch(/^400/);
  await me.call('PUT /me/password', { currentPassword: password, password: `${password}!` });
  expect(await actorOfSession(other)).toBeNull();
  expect(await actorOfSession(me.sessionId!)).not.toBeNull();
  moveClock(13 * HOUR);
  expect(await actorOfSession(me.sessionId!)).toBeNull();
});

test('a reset voids the password, sessions and tokens; a disabled person cannot sign in', async () => {
  const me = await join('reset@example.test');
  const { token } = await me.call('POST /tokens', { name: 'CI', scopes: ['read'] });
  const { link } = await admin.call(`POST /users/${me.id}/password-resets`);
  expect([await actorOfSession(me.sessionId!), (await withToken(token, 'GET /me')).status]).toEqual([null, 401]);
  await expect(start(me.email)).rejects.toThrow('wrong');
  await accept(link);
  const session = await start(me.email);
  await admin.call(`PATCH /users/${me.id}`, { disabled: true });
  expect(await actorOfSession(session)).toBeNull();
  await expect(start(me.email)).rejects.toThrow('wrong');
});

test('a token is held to its scopes, its person’s present role and its expiry', async () => {
  const me = await join('tokens@example.test');
  const { token } = await me.call('POST /tokens', { name: 'CI', scopes: ['read'], expiresInDays: 1 });
  expect(JSON.stringify(await me.call('GET /tokens'))).not.toContain(token);
  expect((await withToken(token, 'GET /events')).status).toBe(200);
  expect((await withToken(token, 'POST /servers', { input: 'pypi:time-mcp' })).body.error.message).toContain(
    '"write" scope',
  );
  await admin.call(`PATCH /users/${me.id}`, { role: 'viewer' });
  expect((await withToken(token, 'GET /events')).status).toBe(403);
  moveClock(2 * DAY);
  expect((await withToken(token, 'GET /me')).status).toBe(401);

  const full = await admin.call('POST /tokens', { name: 'Setup', scopes: ['admin'] });
  expect((await withToken(full.token, 'PATCH /settings', { teamOfOne: true })).status).toBe(403);
});
