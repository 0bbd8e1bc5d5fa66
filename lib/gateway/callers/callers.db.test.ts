import { afterEach, expect, test, vi } from 'vitest';
import { flushEvents } from '@/lib/calls/writer';
import { loadServer, settingsOf } from '@/lib/inventory/load-server';
import { DAY, HOUR, MINUTE, moveClock } from '@/lib/platform/clock';
import { db, Prisma } from '@/lib/platform/db';
import { startAuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { logIn } from '@/test/fixtures/auth/log-in';
import { startProtectedServer } from '@/test/fixtures/auth/protected-server';
import { callerFor, person, send, type Caller as Person } from '@/test/portal/caller';
import { drain, REWORDED } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { upstreamCredentials, type UpstreamCredentials } from '../credentials/upstream-credentials';
import { noteOutsideGateway } from '../enforcement/enforcement';
import { recordGatewayBeat } from '../enforcement/heartbeat';
import { freshCache } from '../fresh-cache';
import { audienceOf, defaultAdmits, isInAudience } from './audience';
import { authenticate } from './authenticate';
import type { Caller } from './caller';
import { mintToken } from './mint-token';
import { setSyntheticPasses, syntheticIdentity } from './synthetic-identity';

const fleet = useFleet();
afterEach(() => vi.restoreAllMocks());

const fiveSeconds = () => moveClock(5000);
const tokenOf = (who: Person) => who.call('POST /gateway-tokens', { name: 'Laptop' });
const callerOf = async (who: Person) => (await authenticate((await tokenOf(who)).token))!;

async function workload(name: string, fields: object = {}) {
  const { id } = await fleet.reviewer.call('POST /workloads', { name, ownerId: fleet.owner.id, ...fields });
  const { token } = await fleet.reviewer.call(`POST /workloads/${id}/tokens`, { name: 'Deployment' });
  return { id, token, caller: (await authenticate(token))! };
}

async function routeOf(id: string) {
  const server = await loadServer(db(), id);
  return { audience: audienceOf(server, server.approval!), settings: settingsOf(server.live) };
}

test('a token is its own kind, is shown once, and follows its record within 5 s', async () => {
  const user = await person('viewer');
  const { id, token } = await tokenOf(user);
  const api = await user.call('POST /tokens', { name: 'Script', scopes: ['read'] });
  expect((await send(null, 'GET /me', undefined, { authorization: `Bearer ${token}` })).status).toBe(401);
  expect(await authenticate(api.token)).toBeNull();
  expect(await authenticate(token)).toMatchObject({ kind: 'person', actor: user.email, tenant: null, groups: [] });
  const kept = [await user.call('GET /gateway-tokens'), await db().gatewayToken.findMany()];
  expect(JSON.stringify(kept)).not.toContain(token);

  await fleet.admin.call(`PATCH /users/${user.id}`, { groups: ['Support', 'support'], tenant: 'acme' });
  fiveSeconds();
  expect(await authenticate(token)).toMatchObject({ tenant: 'acme', groups: ['support'] });
  expect(await fleet.admin.refused(`DELETE /gateway-tokens/${id}`)).toMatch(/^404/);
  expect(await fleet.admin.refused(`DELETE /workload-tokens/${id}`)).toMatch(/^404/);

  const bot = await workload('night-bot', { tenant: 'globex' });
  expect(bot.caller).toMatchObject({ kind: 'workload', actor: null, workload: 'night-bot', tenant: 'globex' });
  const [second, brief] = [
    await tokenOf(user),
    await fleet.owner.call('POST /gateway-tokens', { name: 'A day', expiresInDays: 1 }),
  ];
  const endings: [string, () => unknown][] = [
    [token, () => user.call(`DELETE /gateway-tokens/${id}`)],
    [second.token, () => fleet.admin.call(`PATCH /users/${user.id}`, { disabled: true })],
    [bot.token, () => fleet.reviewer.call(`PATCH /workloads/${bot.id}`, { disabled: true })],
    [brief.token, () => moveClock(DAY)],
  ];
  for (const [secret, end] of endings) {
    expect(await authenticate(secret)).not.toBeNull();
    await end();
    fiveSeconds();
    expect(await authenticate(secret)).toBeNull();
  }
});

test('the cache answers from memory, bounds its misses, and fails closed', async () => {
  const load = vi.fn(async (key: string) => (key === 'known' ? key : null));
  vi.spyOn(performance, 'now').mockReturnValue(0);
  vi.spyOn(Date, 'now').mockReturnValue(Date.now());
  const cache = freshCache(load, 2);
  await Promise.all(['known', 'known', 'a', 'b', 'c'].map(cache.get));
  for (const key of ['known', 'c', 'b', 'a']) await cache.get(key);
  expect(load.mock.calls.flat()).toEqual(['known', 'a', 'b', 'c', 'a']);

  load.mockRejectedValue(new Error('The database is down.'));
  moveClock(2000);
  expect(await cache.get('known')).toBe('known');
  moveClock(3000);
  await expect(cache.get('known')).rejects.toThrow('down');
});

test('an audience is chosen, carried over, and never widened by a rollback', async () => {
  const { id, change } = await fleet.hosted();
  const [named, member, stranger] = [
    await person('viewer'),
    await person('viewer', 'Member', { groups: ['pilots'] }),
    fleet.viewer,
  ];
  const [bot, otherBot] = [await workload('named-bot'), await workload('other-bot')];
  const callers = [
    ...(await Promise.all([fleet.owner, named, member, stranger].map(callerOf))),
    bot.caller,
    otherBot.caller,
  ];
  const letIn = async () => {
    const { audience } = await routeOf(id);
    return callers.map((caller) => Number(isInAudience(caller, audience))).join('');
  };

  const { request, basis } = await fleet.prepare(id, 'sandbox');
  const approve = `POST /requests/${request.id}/approvals`;
  expect(await fleet.reviewer.refused(approve, { basis, admits: { people: ['nobody'] } })).toMatch(/^400/);
  await fleet.reviewer.call(approve, {
    basis,
    admits: { groups: ['Pilots'], people: [named.id], workloads: [bot.id] },
  });
  await drain();
  expect(await letIn()).toBe('111010');
  await change(REWORDED);
  await fleet.approve(id, 'sandbox');
  await fleet.reviewer.call(`POST /servers/${id}/rollbacks`, {
    to: 'fewer-tools',
    withhold: ['search'],
    reason: 'Odd.',
  });
  await drain();
  expect(await letIn()).toBe('111010');

  await fleet.approve(id, 'pilot');
  expect(await letIn()).toBe('100000');
  await fleet.reviewer.call(`POST /servers/${id}/rollbacks`, { to: 'stage', stage: 'sandbox', reason: 'Too soon.' });
  expect(await letIn()).toBe('100000');

  // As an approval from before audiences were enforced.
  await db().approval.updateMany({ where: { serverId: id }, data: { admits: Prisma.DbNull, stage: 'production' } });
  expect(await letIn()).toBe('111111');
});

test('the synthetic identity is only where a task needs it, and lends its name to nobody', async () => {
  const { token } = await mintToken(db(), { workloadId: (await syntheticIdentity()).id }, 'A run', 3_600_000);
  const everyone = { ...defaultAdmits('production'), serverId: 'decoy', ownerId: null };
  for (const servers of [[], ['decoy'], ['other']]) {
    await setSyntheticPasses(db(), 'task', servers);
    fiveSeconds();
    expect(isInAudience((await authenticate(token))!, everyone)).toBe(servers.includes('decoy'));
  }
  const { id, synthetic } = (await authenticate(token))!;
  expect(synthetic).toBe(true);
  expect(await fleet.admin.refused(`POST /workloads/${id}/tokens`, { name: 'Mine' })).toMatch(/^409/);
});

test('enforcement follows the heartbeat, another gateway’s events and an admin’s record', async () => {
  const { id } = await fleet.hosted();
  const by = async () => (await fleet.get(id)).enforcement.by;
  expect(await by()).toBeNull();
  await recordGatewayBeat('one', 'https://gateway.example.test/');
  const { endpoint, clients, enforcement } = await fleet.viewer.call(`GET /servers/${id}/gateway`);
  expect(enforcement.by).toBe('gatehouse');
  expect(endpoint).toBe(`https://gateway.example.test/mcp/${(await fleet.get(id)).name}`);
  expect(clients.filter(({ text }: { text: string }) => text.includes(endpoint))).toHaveLength(5);
  moveClock(MINUTE);
  expect(await by()).toBeNull();
  await noteOutsideGateway('edge', [id, id]);
  expect(await by()).toBe('own-gateway');
  moveClock(8 * DAY);
  expect(await by()).toBeNull();
  await fleet.admin.call(`PUT /servers/${id}/own-gateway`, { name: 'Edge' });
  expect((await fleet.get(id)).enforcement).toMatchObject({ by: 'own-gateway', recordedByName: 'Admin' });
});

test('upstream credentials are a person’s own or shared, never an audit’s, and renew once', async ({
  onTestFinished,
}) => {
  const provider = await startAuthorizationServer();
  const remote = await startProtectedServer(provider);
  onTestFinished(async () => void (await Promise.all([remote.close(), provider.close()])));
  const { id } = await fleet.owner.call('POST /servers', { input: remote.url, name: 'records' });
  const client = { id: 'acme-member', secret: provider.clientSecret, issuer: provider.issuer };
  await fleet.owner.call(`POST /servers/${id}/revisions/live/connections`, { method: 'client-credentials', client });
  await drain();
  await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'production', reason: 'In use.' });
  const route = await routeOf(id);
  const [viewer, owner] = [await callerOf(fleet.viewer), await callerOf(fleet.owner)];
  const use = async (caller: Caller, at = route) => (fiveSeconds(), upstreamCredentials(caller, at));
  const denied = { denial: { control: 'credential' } };
  expect(await use(viewer)).toMatchObject(denied);

  const values = (name: string, value: string) => ({
    method: 'values',
    values: [{ location: 'headers', name, value }],
  });
  const share = `PUT /servers/${id}/shared-credential`;
  const gatewayToken = `Bearer ${(await tokenOf(fleet.reviewer)).token}`;
  for (const bad of [values('X-Other', 'a'), values('Authorization', 'a\nb'), values('Authorization', gatewayToken)]) {
    expect(await fleet.reviewer.refused(share, bad)).toMatch(/^400/);
  }
  await fleet.reviewer.call(share, values('Authorization', 'Key for-the-team'));
  const shared = { kind: 'shared', credentials: { headers: { Authorization: 'Key for-the-team' } } };
  expect(await use(viewer)).toMatchObject(shared);
  expect(await use(viewer, { ...route, audience: { ...route.audience, everyone: false } })).toMatchObject(denied);
  const source = { type: 'remote', url: 'https://elsewhere.example.test/mcp', transport: 'auto' } as const;
  expect(await use(viewer, { ...route, settings: { ...route.settings, source } })).toMatchObject({ kind: 'none' });
  expect(JSON.stringify(await fleet.admin.call(`GET /servers/${id}/gateway`))).not.toContain('for-the-team');

  const browser = callerFor({ ...fleet.viewer, sessionId: 'browser' });
  const { url } = await browser.call(`POST /servers/${id}/own-sign-ins`, {});
  const completion = await browser.call('POST /sign-in-completions', {
    query: (await logIn(url, 'acme-member')).search,
  });
  expect(completion).toEqual({ page: `/servers/${id}/gateway`, problem: null });
  const first = (await use(viewer)) as UpstreamCredentials;
  expect(first.kind).toBe('user');
  expect(await use(owner)).toMatchObject(shared);

  moveClock(2 * HOUR);
  provider.requests.length = 0;
  const raced = (await Promise.all([1, 2, 3].map(() => upstreamCredentials(viewer, route)))) as UpstreamCredentials[];
  expect(provider.requests).toEqual(['POST /token']);
  expect(new Set([first, ...raced].map(({ credentials }) => credentials.headers.authorization)).size).toBe(2);
  await browser.call(`DELETE /servers/${id}/own-credential`);
  expect(await use(viewer)).toMatchObject(shared);

  await flushEvents();
  const logged = await db().callEvent.findMany({ where: { serverId: id, actor: fleet.viewer.email } });
  expect(logged.map(({ kind, outcome }) => `${kind} ${outcome}`).sort()).toEqual(
    ['consent', 'consent', 'sign-in', 'token-refresh'].map((kind) => `${kind} ok`),
  );
});
