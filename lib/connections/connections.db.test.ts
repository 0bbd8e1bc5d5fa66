import { generateKeyPairSync } from 'node:crypto';
import { afterEach, beforeAll, afterAll, expect, test, vi } from 'vitest';
import { currentGrant } from '@/lib/audit/collect/oauth/renew';
import { openEvidence } from '@/lib/evidence/store-evidence';
import { DAY, HOUR, MINUTE, moveClock } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { log } from '@/lib/platform/log';
import { unpack } from '@/lib/platform/packed';
import { ACCOUNTS, type Account } from '@/test/fixtures/auth/accounts';
import { startAuthorizationServer, type AuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { logIn } from '@/test/fixtures/auth/log-in';
import { startProtectedServer, type ProtectedServer } from '@/test/fixtures/auth/protected-server';
import { CASES } from '@/test/fixtures/auth/records-server';
import { ON_LOOPBACK } from '@/test/fixtures/auth/sign-in';
import { callerFor, type Caller } from '@/test/portal/caller';
import { drain, rowOf } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { grantStore } from './grant-store';
import { unseal } from './sealed';

const fleet = useFleet();
let provider: AuthorizationServer;
let remote: ProtectedServer;
let browser: Caller;
let added = 0;

beforeAll(async () => {
  provider = await startAuthorizationServer();
  remote = await startProtectedServer(provider);
  browser = callerFor({ ...fleet.reviewer, sessionId: 'first' });
});
afterEach(() => {
  remote.options.flaws = [];
  provider.options.down = false;
});
afterAll(() => Promise.all([remote.close(), provider.close()]));

const live = (id: string) => `/servers/${id}/revisions/live`;
const access = (id: string, revision = 'live') => fleet.owner.call(`GET /servers/${id}/revisions/${revision}/access`);
const add = async (): Promise<string> =>
  (await fleet.owner.call('POST /servers', { input: remote.url, name: `records-${++added}` })).id;
const row = async (id: string) => rowOf(await fleet.decision(id, 'stage=limited-production'), 'authorization');
const eventsOf = async (serverId: string, type = 'connection.') =>
  (await db().trailEvent.findMany({ where: { serverId, type: { startsWith: type } }, orderBy: { seq: 'asc' } })).map(
    (event) => event.type.replace('connection.', ''),
  );

async function callback(id: string, account: Account = 'acme-member', body = {}) {
  const { url } = await browser.call(`POST ${live(id)}/sign-ins`, body);
  return { query: (await logIn(url, account)).search };
}

async function connected(): Promise<string> {
  const id = await add();
  expect(await browser.call('POST /sign-in-completions', await callback(id))).toMatchObject({ problem: null });
  await drain();
  return id;
}

function addIdentity(id: string, name: Account) {
  const client = { id: name, secret: provider.clientSecret, issuer: provider.issuer };
  const body = { method: 'client-credentials', identity: { name, ...ACCOUNTS[name] }, client };
  return fleet.owner.call(`POST ${live(id)}/connections`, body);
}

test('a state works once, in its own session, for ten minutes', async () => {
  const id = await add();
  const complete = (body: object, as = browser) => as.refused('POST /sign-in-completions', body);
  const first = await callback(id);
  expect(await complete(first, callerFor({ ...fleet.reviewer, sessionId: 'second' }))).toMatch(/^404/);
  const race = await Promise.all([complete(first), complete(first), complete(first)]);
  expect(race.map((reply) => reply.slice(0, 3)).sort()).toEqual(['200', '404', '404']);
  const late = await callback(id);
  moveClock(11 * MINUTE);
  expect(await complete(late)).toMatch(/^404.*expired/);

  const state = new URLSearchParams((await callback(id)).query).get('state');
  const denied = new URLSearchParams({ state: state!, error: 'access_denied', iss: provider.issuer });
  await browser.call('POST /sign-in-completions', { query: denied.toString() });
  expect(await browser.call(`GET ${live(id)}/access`)).toMatchObject({
    failedSignIn: expect.stringContaining('access_denied'),
    signIn: { state: 'connected' },
  });
  expect(await eventsOf(id)).toEqual(['started', 'made', 'started', 'started', 'refused']);
});

test('racing workers renew once, and a rotated token changes nothing on record', async () => {
  const id = await connected();
  const before = await fleet.get(id);
  expect(before.live.lastRun.status).toBe('complete');
  expect((await access(id)).observed.boundary.redirect).toMatchObject({ accepted: false });
  expect(await fleet.findings(id, 'severity=critical,high,medium&status=open')).toEqual([]);
  const stored = () =>
    Promise.all([
      db().trailEvent.count({ where: { type: { not: 'audit.requested' } } }),
      db().evidence.count(),
      db().snapshot.count(),
    ]);
  const counts = await stored();

  const connection = await db().connection.findFirstOrThrow({ where: { serverId: id } });
  moveClock(HOUR);
  provider.requests.length = 0;
  const grants = await Promise.all(
    Array.from({ length: 6 }, () => currentGrant(grantStore(connection.id), ON_LOOPBACK)),
  );
  expect(provider.requests).toEqual(['POST /token']);
  expect(new Set(grants.map(({ token }) => token.value)).size).toBe(1);
  moveClock(HOUR);
  await fleet.audit(id);
  expect((await fleet.get(id)).live).toMatchObject({ snapshot: before.live.snapshot, lastRun: { status: 'complete' } });
  expect(await stored()).toEqual(counts);

  for (const edit of [{ purpose: 'test-identity' }, { userId: fleet.owner.id }, { origin: 'https://b.example.test' }]) {
    expect(() => unseal({ ...connection, ...edit })).toThrow(/another record/);
  }
});

test('an outage is ridden out, and a lapse makes audits incomplete and tells the owner once', async () => {
  const id = await connected();
  moveClock(2 * HOUR);
  provider.options.down = true;
  await fleet.audit(id);
  await fleet.audit(id);
  expect((await access(id)).signIn.state).toBe('failing');
  provider.options.down = false;
  await fleet.audit(id);
  expect((await access(id)).signIn.state).toBe('connected');

  await provider.signOut('acme-member');
  await fleet.audit(id);
  moveClock(3 * HOUR);
  await fleet.audit(id);
  expect((await fleet.get(id)).live.lastRun).toMatchObject({
    status: 'incomplete',
    problem: expect.stringContaining('The sign-in has lapsed'),
  });
  const { sections } = await fleet.owner.call('GET /inbox');
  expect(sections.find((one: any) => one.id === 'lapsed-sign-ins').items).toMatchObject([
    { href: `/servers/${id}/access` },
  ]);
  expect(await eventsOf(id)).toEqual(['started', 'made', 'renewal-failed', 'lapsed']);

  await browser.call('POST /sign-in-completions', await callback(id, 'acme-member', { scopes: ['records:read'] }));
  await drain();
  expect((await fleet.get(id)).live.lastRun.status).toBe('complete');
  expect((await eventsOf(id)).at(-1)).toBe('scopes-changed');
});

test('a sign-in follows a candidate at its origin, and permits stay with their address', async () => {
  const id = await connected();
  await fleet.owner.call(`PATCH /servers/${id}`, { deployedBy: 'The vendor', changeNotice: 'By mail' });
  await fleet.reviewer.call(`PUT ${live(id)}/access-permits`, { testInstance: true, optIns: ['register-client'] });
  await drain();
  await fleet.approve(id, 'sandbox');
  const propose = (edit: object) => fleet.owner.call(`PATCH /servers/${id}/revisions/candidate`, edit);
  await propose({ auditLogging: 'To the SIEM' });
  expect(await access(id, 'candidate')).toMatchObject({
    signIn: { state: 'connected' },
    setup: { testInstance: true },
  });
  await propose({ input: `${remote.url}/next` });
  expect(await access(id, 'candidate')).toMatchObject({ signIn: { state: 'connected' }, permits: null });

  const { remote: elsewhere } = await fleet.hosted();
  await propose({ input: elsewhere.url });
  await drain();
  expect(await access(id, 'candidate')).toMatchObject({ signIn: null });
  expect(JSON.stringify(elsewhere.requests)).not.toContain(provider.secrets.at(-1));
  await fleet.approve(id, 'sandbox', 'candidate');
  expect(await db().connection.count({ where: { serverId: id } })).toBe(0);
});

test('the matrix meets its row, is kept as evidence, and shows no token anywhere', async () => {
  const logged = (['debug', 'info', 'warn', 'error'] as const).map((level) => vi.spyOn(log, level));
  const id = await connected();
  expect(await row(id)).toMatchObject({ status: 'missing', detail: expect.stringContaining('no test identities') });
  for (const name of ['acme-admin', 'acme-member', 'globex-member'] as const) await addIdentity(id, name);
  const cases = CASES.slice(0, 3).map((one) => ({
    ...one,
    allowed: one.allowed.filter((name) => name !== 'acme-colleague'),
  }));
  await fleet.owner.call(`PUT /servers/${id}/access-cases`, { cases });
  await drain();
  expect(await row(id)).toMatchObject({ status: 'missing', detail: expect.stringContaining('test instance') });

  await fleet.reviewer.call(`PUT ${live(id)}/access-permits`, { testInstance: true });
  await drain();
  const passed = await row(id);
  expect(passed).toMatchObject({ status: 'met', links: [{ type: 'evidence' }] });
  await fleet.audit(id);
  expect((await row(id)).links).toEqual(passed.links);
  moveClock(31 * DAY);
  expect((await row(id)).status).toBe('stale');
  await browser.call('POST /sign-in-completions', await callback(id));
  await drain();
  expect((await row(id)).status).toBe('met');

  remote.options.flaws = ['no-tenant-check'];
  await fleet.audit(id);
  expect(await row(id)).toMatchObject({ status: 'not-met', detail: expect.stringContaining('finding') });

  const routes = [`${live(id)}/access`, `/servers/${id}`, `/servers/${id}/runs`, '/findings', '/events', '/inbox'];
  const tables = await db().$queryRaw<
    { name: string }[]
  >`SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`;
  const everything = JSON.stringify([
    await Promise.all(routes.map((route) => fleet.reviewer.call(`GET ${route}`))),
    await Promise.all(tables.map(({ name }) => db().$queryRawUnsafe(`SELECT t::text FROM "${name}" t`))),
    (await db().evidence.findMany()).map((evidence) => openEvidence(evidence).toString()),
    [...(await db().snapshot.findMany()), ...(await db().accessProbe.findMany())].map(({ body }) => unpack(body)),
    logged.map((spy) => spy.mock.calls),
  ]);
  expect(provider.secrets.length).toBeGreaterThan(10);
  const forms = provider.secrets.flatMap((secret) => [secret, Buffer.from(secret).toString('hex')]);
  expect(forms.filter((secret) => everything.includes(secret))).toEqual([]);
});

test('a public server meets the row on a reviewer’s word, and not without it', async () => {
  const { id } = await fleet.hosted();
  expect(await row(id)).toMatchObject({ status: 'met', detail: expect.stringContaining('public') });
  await fleet.reviewer.call(`PUT ${live(id)}/access-permits`, {});
  await drain();
  expect((await row(id)).status).not.toBe('met');
});

test('bad set-up is refused with its cause, and nothing is stored', async () => {
  const id = await add();
  const client = { id: 'acme-admin', secret: provider.clientSecret, issuer: provider.issuer };
  const machine = (change: object) => ({ method: 'client-credentials', client: { ...client, ...change } });
  const { privateKey } = generateKeyPairSync('ed25519');
  for (const [route, body, message] of [
    [`POST ${live(id)}/connections`, machine({ secret: 'wrong' }), /^409.*invalid_client/],
    [`POST ${live(id)}/connections`, machine({ issuer: 'https://login.example.test' }), /^409.*No secret was sent/],
    [`PUT /servers/${id}/access-cases`, { cases: [{ allowed: ['a'] }] }, /^400.*either a tool or a resource/],
    [`PUT /servers/${id}/card-keys`, { keys: [privateKey.export({ format: 'jwk' })] }, /^400.*private/],
    [`PUT /servers/${id}/card-keys`, { keys: [{ kty: 'EC' }] }, /^400.*not a public key/],
    [`PUT ${live(id)}/access-permits`, { isPublic: true, target: 'https://a.example.test' }, /^409.*address changed/],
  ] as const) {
    expect(await fleet.reviewer.refused(route, body)).toMatch(message);
  }
  expect(await access(id)).toMatchObject({ signIn: null, permits: null, setup: { cases: [], cardKeys: [] } });
});
