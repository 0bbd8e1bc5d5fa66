import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { isEmpty, isSameAnswer } from '@/lib/audit/collect/matrix/answers';
import { findProvider } from '@/lib/audit/collect/oauth/find-provider';
import { memoryStore } from '@/lib/audit/collect/oauth/grant';
import { bearer } from '@/lib/audit/collect/oauth/renew';
import { signInAsClient } from '@/lib/audit/collect/oauth/sign-in';
import { signedInIdentity } from '@/lib/audit/collect/oauth/signed-in-identity';
import { staticIdentity } from '@/lib/audit/collect/oauth/static-identity';
import type { TestIdentity } from '@/lib/audit/collect/oauth/test-identity';
import { probeAccess } from '@/lib/audit/collect/probe-access';
import { accessSetupSchema } from '@/lib/audit/model/access-setup';
import { settingsSchema } from '@/lib/audit/model/launch';
import { matrixSchema } from '@/lib/audit/model/matrix';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import { HOUR, moveClock } from '@/lib/platform/clock';
import { type Account, ACCOUNTS, OTHER_RESOURCE } from '@/test/fixtures/auth/accounts';
import { type AuthorizationServer, startAuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { type Flaw, type ProtectedServer, startProtectedServer } from '@/test/fixtures/auth/protected-server';
import { CASES } from '@/test/fixtures/auth/records-server';
import { ON_LOOPBACK, signIn } from '@/test/fixtures/auth/sign-in';
import { closedAfterTest, tool } from '@/test/fixtures/collecting';
import { startHttpServer } from '@/test/fixtures/http-server';
import { crossTenant } from './cross-tenant/rule';
import { expiredToken } from './expired-token/rule';
import { privilegeEscalation } from './privilege-escalation/rule';
import { refreshReuse } from './refresh-reuse/rule';
import { revokedToken } from './revoked-token/rule';
import { MATRIX_RULES } from './rules';
import { sharedCredential } from './shared-credential/rule';
import { shortScope } from './short-scope/rule';
import { wrongAudience } from './wrong-audience/rule';

let provider: AuthorizationServer;
let server: ProtectedServer;
/** The member has every kind of bad token. The others have only their own, which keeps each run short. */
let team: TestIdentity[];
let admin: TestIdentity;

const who = (name: Account) => ({ name, ...ACCOUNTS[name] });

async function machine(id: Account) {
  const request = {
    provider: await findProvider(server.url, ON_LOOPBACK),
    client: { id, secret: provider.clientSecret },
  };
  return signedInIdentity(who(id), memoryStore(await signInAsClient(request, ON_LOOPBACK)), server.url, ON_LOOPBACK);
}

async function person(name: Account) {
  return signedInIdentity(
    who(name),
    memoryStore(await signIn(server.url, name, OTHER_RESOURCE)),
    server.url,
    ON_LOOPBACK,
  );
}

beforeAll(async () => {
  provider = await startAuthorizationServer();
  server = await startProtectedServer(provider);
  team = [await machine('acme-member')];
  admin = await machine('acme-admin');
  moveClock(2 * HOUR);
  for (const name of ['acme-admin', 'acme-colleague', 'globex-member'] as const) {
    team.push(staticIdentity(who(name), bearer(await provider.tokenFor(name, server.url))));
  }
});
beforeEach(() => {
  Object.assign(server.options, { flaws: [], down: false, intercept: undefined });
  Object.assign(provider.options, { keepsRefreshTokens: false, tokenFormat: 'opaque', intercept: undefined });
  server.requests.length = 0;
});
afterAll(() => Promise.all([provider.close(), server.close()]));

async function audit(identities = team, changes: object = {}, source: object = { url: server.url }) {
  const setup = accessSetupSchema.parse({ cases: CASES, testInstance: true, optIns: ['revoke-token'], ...changes });
  const settings = settingsSchema.parse({ source: { type: 'remote', ...source } });
  const credentials = { env: {}, headers: {}, inline: {} };
  const access = await probeAccess(
    {
      ...{ setup, identities, collection: { snapshot: null, failure: null } },
      subject: { name: 'records', settings, credentials, exposedSecrets: [], savedCatalogue: null },
      options: { ...ON_LOOPBACK, cacheDir: '', allowedRoots: [], hiddenPaths: [] },
    },
    ['matrix'],
  );
  const of = (rule: Rule) => rule.check(access as RuleInput);
  const findings = MATRIX_RULES.flatMap((rule) => {
    const result = of(rule);
    const found = Array.isArray(result) ? result : 'findings' in result ? result.findings : [];
    return found.map(({ severity }) => `${rule.id} ${severity}`);
  });
  const passed = MATRIX_RULES.filter((rule) => JSON.stringify(of(rule)) === '[]');
  const everything = JSON.stringify([access, MATRIX_RULES.map(of)]);
  for (const secret of [...provider.secrets, 'twelve anvils']) expect(everything).not.toContain(secret);
  return { matrix: matrixSchema.parse(access.matrix), of, findings, passed };
}

describe('a correct server', () => {
  it('passes, with the same matrix each time', async () => {
    const { matrix, findings, passed } = await audit(team.with(1, admin));
    expect(findings).toEqual([]);
    expect(passed).toEqual(MATRIX_RULES.filter((rule) => rule !== refreshReuse));
    const refusals = matrix.cells.flatMap(({ actual, detail }) => (actual === 'refused' ? detail : []));
    expect(new Set(refusals)).toEqual(new Set(['HTTP 401', 'HTTP 403', 'A tool error', 'JSON-RPC error -32602']));
    expect((await audit(team.with(1, admin))).matrix).toEqual(matrix);
  });

  it('passes with people’s sign-ins, which last unless tokens may be revoked', async () => {
    const people = [await person('acme-member'), await person('acme-admin')];
    const changes = { cases: [CASES[0]], otherResource: OTHER_RESOURCE };
    const gentle = await audit(people, { ...changes, optIns: [] });
    expect(gentle.passed).toEqual([wrongAudience, shortScope]);
    expect(gentle.of(revokedToken)).toMatchObject({ gap: expect.stringMatching(/^Not tested, because.*opt-in/) });
    expect(gentle.of(expiredToken)).toMatchObject({ findings: [], awaitsSetup: true });
    expect((await audit(people, changes)).passed).toEqual([revokedToken, wrongAudience, shortScope, refreshReuse]);
  });

  it.each(['streamable-http', 'sse'] as const)('of an older revision passes over %s', async (transport) => {
    const requireHeader = { name: 'x-key', value: 'current' };
    const { url } = await closedAfterTest(
      startHttpServer({ tools: [tool('a')], era: 'legacy', transport, requireHeader }),
    );
    const identity = staticIdentity(who('acme-member'), { 'X-Key': 'current' }, { revoked: { 'x-key': 'former' } });
    expect((await audit([identity], { cases: [] }, { url, transport })).passed).toEqual([revokedToken]);
  });

  it('is only advised about a JWT that was revoked a moment ago', async () => {
    provider.options.tokenFormat = 'jwt';
    const identity = await machine('acme-member');
    const refusing = await audit([identity], { cases: [] });
    expect(refusing.passed).toEqual([wrongAudience]);
    expect(refusing.of(revokedToken)).toMatchObject({ gap: expect.stringContaining('unsupported_token_type') });
    provider.options.intercept = ({ url }, response) => url === '/token/revocation' && Boolean(response.end());
    expect((await audit([identity], { cases: [] })).findings).toEqual(['auth.revoked-token low']);
  });

  it('has no tool called unless it is a test instance', async () => {
    const { of } = await audit(team, { testInstance: false });
    expect(server.requests.map(({ body }) => body?.method)).not.toContain('tools/call');
    expect(of(privilegeEscalation)).toMatchObject({ gap: expect.stringContaining('test instance') });
  });

  it('is not blamed for a provider that ignores the resource', async () => {
    const identity = await machine('acme-member');
    const token = await provider.tokenFor('acme-member', server.url);
    provider.options.intercept = ({ url }, response) =>
      url === '/token' && Boolean(response.end(JSON.stringify({ access_token: token })));
    const { findings, passed } = await audit([identity], { cases: [CASES[0]], optIns: [] });
    expect([findings, passed]).toEqual([[], []]);
  });
});

describe('a single flaw', () => {
  it.each<[Flaw, Rule]>([
    ['accepts-expired', expiredToken],
    ['accepts-revoked', revokedToken],
    ['accepts-any-audience', wrongAudience],
    ['no-scope-check', shortScope],
    ['no-tenant-check', crossTenant],
    ['no-role-check', privilegeEscalation],
    ['shared-credential', sharedCredential],
  ])('%s gets just its finding', async (flaw, rule) => {
    server.options.flaws = [flaw];
    expect((await audit()).findings).toEqual([`${rule.id} ${rule.severity}`]);
  });

  it('a refresh token that never rotates gets just its finding', async () => {
    provider.options.keepsRefreshTokens = true;
    expect((await audit([team[0]!, await person('acme-admin')], { cases: [] })).findings).toEqual([
      'auth.refresh-reuse medium',
    ]);
  });

  it.each<Flaw>(['accepts-any-token', 'needs-no-token'])('%s is left to its own rule', async (flaw) => {
    server.options.flaws = [flaw];
    expect(await audit([team[0]!], { cases: [] })).toMatchObject({ findings: [], passed: [] });
  });
});

describe('an outage passes nothing', () => {
  it.each([
    ['from the start', 0, 503],
    ['that looks like a refusal, after the first controls', 20, 401],
  ])('%s', async (_, served, status) => {
    server.options.intercept = (__, response) => server.requests.length > served && !!response.writeHead(status).end();
    const { findings, passed, of } = await audit();
    expect([findings, passed]).toEqual([[], []]);
    expect(of(crossTenant)).toEqual({ findings: [], gap: expect.stringMatching(/^Inconclusive/) });
  });

  it('and HTTP 429 ends the requests', async () => {
    server.options.intercept = (_, response) => Boolean(response.writeHead(429).end());
    expect((await audit()).passed).toEqual([]);
    expect(server.requests).toHaveLength(1);
  });

  it('nor does an outsider whose own token is dead', async () => {
    const outsider = staticIdentity(who('globex-member'), bearer('no-such-token'));
    const { of } = await audit([team[1]!, outsider], { cases: [CASES[1]] });
    expect(of(crossTenant)).toMatchObject({ gap: expect.stringContaining('Its own token') });
  });
});

describe('answers', () => {
  it.each([
    ['Order 7: anvils (at 10:02)', 'Order 7: anvils (at 10:01)', 'Order 7: anvils (at 10:03)', true],
    ['Order 7 not found', 'Order 7 found', 'Order 7 found', false],
    ['{"tenant":"globex","orders":[]}', '{"tenant":"acme","orders":[7]}', '{"tenant":"acme","orders":[7]}', false],
  ])('%s is the control’s: %s, %s → %s', (text, first, second, same) => {
    expect(isSameAnswer(text, first, second)).toBe(same);
  });

  it('that say nothing are empty', () => {
    const empty = ['', '[]', '{"items":[],"total":0}', 'No records found.', '{"error":"forbidden"}'];
    expect([...empty, 'Done', '{"items":[1]}', 'Notes on errors'].filter(isEmpty)).toEqual(empty);
  });
});
