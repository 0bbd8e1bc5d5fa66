import type { ServerResponse } from 'node:http';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { strangerAt } from '@/lib/audit/collect/boundary/callers';
import { probeHost } from '@/lib/audit/collect/boundary/foreign';
import { judgeSessionIds } from '@/lib/audit/collect/boundary/sessions';
import { probeTls } from '@/lib/audit/collect/boundary/tls';
import { claimsOf } from '@/lib/audit/collect/oauth/token-requests';
import type { Boundary } from '@/lib/audit/model/boundary';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import { SCOPES } from '@/test/fixtures/auth/accounts';
import { type AuthorizationServer, startAuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { type Given, probed, startTlsServer, type TlsGiven } from '@/test/fixtures/auth/boundary';
import { type ProtectedServerOptions, startProtectedServer } from '@/test/fixtures/auth/protected-server';
import { ON_LOOPBACK, REDIRECT_URI, signIn } from '@/test/fixtures/auth/sign-in';
import { closedAfterTest, folderWith, tool } from '@/test/fixtures/collecting';
import { type HttpServerOptions, type SeenRequest, startHttpServer } from '@/test/fixtures/http-server';
import { anonymousListingRule } from './anonymous-listing/rule';
import { forgedTokenRule } from './forged-token/rule';
import { guessableSessionRule } from './guessable-session/rule';
import { hostRule } from './host/rule';
import { originRule } from './origin/rule';
import { pkceRule } from './pkce/rule';
import { queryTokenRule } from './query-token/rule';
import { redirectUriRule } from './redirect-uri/rule';
import { resourceMetadataRule } from './resource-metadata/rule';
import { BOUNDARY_RULES } from './rules';
import { scopesRule } from './scopes/rule';
import { serverMetadataRule } from './server-metadata/rule';
import { sessionCredentialRule } from './session-credential/rule';
import { tlsRule } from './tls/rule';

type Expected = [Rule, string][];

const KEY = ['fixture', 'key', '0123456789'].join('-');
const BEARER = { authorization: `Bearer ${KEY}` };
const GUARDED = { requireHeader: { name: 'authorization', value: BEARER.authorization } };
const DIALECTS: [string, Partial<HttpServerOptions>][] = [
  ['modern', { era: 'modern' }],
  ['legacy', { era: 'legacy' }],
  ['SSE', { transport: 'sse' }],
];

let provider: AuthorizationServer;
beforeAll(async () => void (provider = await startAuthorizationServer()));
afterAll(() => provider.close());

function expectFindings(input: RuleInput, expected: Expected): void {
  const found = BOUNDARY_RULES.flatMap((rule) => {
    const result = rule.check(input);
    return Array.isArray(result) ? result.map(({ severity }) => `${rule.id} ${severity}`) : [];
  });
  expect(found).toEqual(expected.map(([{ id }, severity]) => `${id} ${severity}`));
  for (const secret of [KEY, ...provider.secrets]) expect(JSON.stringify(input.boundary)).not.toContain(secret);
}

const skippedIn = (input: RuleInput): Rule[] => BOUNDARY_RULES.filter((rule) => 'skipped' in rule.check(input));
function answer(response: ServerResponse, status: number, headers = {}): true {
  response.writeHead(status, headers).end();
  return true;
}
const serve = (options: Partial<HttpServerOptions>) =>
  closedAfterTest(startHttpServer({ tools: [tool('add'), tool('remove')], ...options }));
/** Makes the fixture take the requests that `when` picks for rightful ones. */
const letsIn = (when: (request: SeenRequest) => unknown) => ({
  ...GUARDED,
  intercept: (request: SeenRequest) => void (when(request) && Object.assign(request.headers, BEARER)),
});

async function withOAuth(options: ProtectedServerOptions = {}, given: Given = {}) {
  const server = await closedAfterTest(startProtectedServer(provider, options));
  const headers = { authorization: `Bearer ${await provider.tokenFor('acme-member', server.url)}` };
  return { server, headers, input: await probed(server.url, { headers, scopes: SCOPES, ...given }) };
}

describe('a server that uses OAuth', () => {
  it('passes when it is correct, in few requests, and gives the same observations again', async () => {
    const { server, headers, input } = await withOAuth();
    expectFindings(input, []);
    expect(skippedIn(input)).toEqual([]);
    const again = await probed(server.url, { headers, meanwhile: () => (server.requests.length = 0) });
    expect(again.boundary).toEqual(input.boundary);
    expect(server.requests.length).toBeLessThanOrEqual(13);
    expect(new Set(server.requests.map(({ headers }) => headers['user-agent']))).toEqual(new Set(['Gatehouse']));
    expect(new Set(server.requests.flatMap(({ body }) => body?.method ?? []))).toEqual(new Set(['tools/list']));
  });

  const demands = (scope: string): ProtectedServerOptions => ({
    intercept: ({ headers, body }, response) =>
      body && !headers.authorization && answer(response, 401, { 'www-authenticate': `Bearer scope="${scope}"` }),
  });
  it.each<[string, ProtectedServerOptions, Expected]>([
    ['needs no token', { flaws: ['needs-no-token'] }, [[anonymousListingRule, 'high']]],
    ['takes any token', { flaws: ['accepts-any-token'] }, [[forgedTokenRule, 'critical']]],
    ['takes a token in the query', { flaws: ['accepts-token-in-query'] }, [[queryTokenRule, 'medium']]],
    ['takes any origin', { flaws: ['no-origin-check'] }, [[originRule, 'medium']]],
    ['takes any host', { flaws: ['no-host-check'] }, [[hostRule, 'low']]],
    ['names no issuer', { editMetadata: (it) => delete it.authorization_servers }, [[resourceMetadataRule, 'medium']]],
    [
      'names another resource',
      { editMetadata: (it) => (it.resource = 'https://other.example.test') },
      [[resourceMetadataRule, 'medium']],
    ],
    [
      'has lost its metadata',
      { intercept: ({ url }, response) => url.includes('well-known') && answer(response, 404) },
      [[resourceMetadataRule, 'medium']],
    ],
    ['demands a new scope', demands('records:read records:write'), [[scopesRule, 'high']]],
    ['demands a known scope', demands('records:read offline_access'), []],
    ['only offers a new scope', { editMetadata: (it) => (it.scopes_supported = ['admin']) }, [[scopesRule, 'low']]],
  ])('%s', async (_, options, expected) => expectFindings((await withOAuth(options)).input, expected));

  it.each<[string, object, Expected]>([
    ['another issuer', { issuer: 'https://other.example.test' }, [[serverMetadataRule, 'medium']]],
    ['plain http', { token_endpoint: 'http://login.example.test/token' }, [[serverMetadataRule, 'high']]],
    ['no PKCE', { code_challenge_methods_supported: undefined }, [[pkceRule, 'medium']]],
    ['only plain PKCE', { code_challenge_methods_supported: ['plain'] }, [[pkceRule, 'medium']]],
    ['only machines', { code_challenge_methods_supported: [], grant_types_supported: ['client_credentials'] }, []],
  ])('has an authorization server with %s', async (_, change, expected) => {
    provider.options.editMetadata = (document) => Object.assign(document, change);
    expectFindings((await withOAuth().finally(() => delete provider.options.editMetadata)).input, expected);
  });

  it('grades missing metadata by revision, and counts granted scopes', async () => {
    const input = await probed((await serve(GUARDED)).url, {
      headers: BEARER,
      grantedScopes: ['a', 'b'],
      scopes: ['a'],
    });
    expectFindings(input, [
      [resourceMetadataRule, 'medium'],
      [scopesRule, 'high'],
    ]);
    const older = { ...input, boundary: { ...input.boundary, revision: '2025-03-26' } };
    expect(resourceMetadataRule.check(older)).toMatchObject([{ severity: 'low' }]);
  });

  it('is probed without a credential, but passes no refusal then', async () => {
    expectFindings((await withOAuth({ flaws: ['accepts-any-token'] }, { headers: {} })).input, [
      [forgedTokenRule, 'critical'],
    ]);
    const { input } = await withOAuth({}, { headers: {} });
    expectFindings(input, []);
    expect(skippedIn(input)).toEqual(expect.arrayContaining([anonymousListingRule, forgedTokenRule, originRule]));
    expect(pkceRule.check(input)).toEqual([]);
  });

  it('puts a test identity’s token in the query, not the audit’s own', async () => {
    const { server, headers } = await withOAuth();
    const token = await provider.tokenFor('globex-member', server.url);
    const tester = { name: 't', role: 'r', tenant: 't', headers: async () => ({ Authorization: `Bearer ${token}` }) };
    await probed(server.url, { headers, identities: [tester], meanwhile: () => (server.requests.length = 0) });
    expect(server.requests.flatMap(({ url }) => /access_token=([^&]+)/.exec(url)?.[1] ?? [])).toEqual([token]);
  });

  it('registers a client only on an opt-in, and only once', async () => {
    const registrations = () => provider.requests.filter((request) => request === 'POST /reg').length;
    const before = registrations();
    expect(redirectUriRule.check((await withOAuth()).input)).toHaveProperty('notApplicable');
    expect(registrations()).toBe(before);
    const given: Given = { setup: { optIns: ['register-client'] }, cacheDir: folderWith() };
    for (let run = 0; run < 2; run++) expect(redirectUriRule.check((await withOAuth({}, given)).input)).toEqual([]);
    expect(registrations()).toBe(before + 1);
  });

  it.each([
    ['any address', () => true, 'high'],
    ['a longer path', (uri: string) => uri.startsWith(REDIRECT_URI), 'medium'],
  ])('finds a redirect to %s with a known client', async (_, allows, severity) => {
    const { client } = await signIn((await withOAuth()).server.url, 'acme-member');
    const { prototype } = provider.provider.Client;
    const exact = prototype.redirectUriAllowed;
    prototype.redirectUriAllowed = allows;
    const knownClient = { issuer: provider.issuer, id: client.id, redirectUri: REDIRECT_URI };
    const { input } = await withOAuth({}, { knownClient }).finally(() => (prototype.redirectUriAllowed = exact));
    expectFindings(input, [[redirectUriRule, severity]]);
  });
});

describe.each(DIALECTS)('a %s server with an API key', (name, dialect) => {
  const audit = async (options: Partial<HttpServerOptions>, given: Given = { headers: BEARER }) =>
    probed((await serve({ ...dialect, ...options })).url, given);
  const unsigned = ({ headers }: SeenRequest) => headers.authorization?.endsWith('.');

  it('passes when it is correct, and its sessions are ended', async () => {
    const server = await serve({ ...dialect, ...GUARDED });
    const input = await probed(server.url, { headers: BEARER, meanwhile: () => (server.requests.length = 0) });
    expectFindings(input, []);
    expect(skippedIn(input)).toEqual([]);
    expect(server.requests.length).toBeLessThanOrEqual(36);
    const sessions = (requests: SeenRequest[]) =>
      new Set(requests.flatMap(({ headers }) => headers['mcp-session-id'] ?? []));
    const ended = sessions(server.requests.filter(({ httpMethod }) => httpMethod === 'DELETE'));
    expect(ended.size).toBe(name === 'legacy' ? 7 : 0);
    for (const id of ended) expect(JSON.stringify(input)).not.toContain(id);
  });

  it.each([{ headers: BEARER }, {}])('takes an unsigned token (%#)', async (given) => {
    const input = await audit(letsIn(unsigned), given);
    expectFindings(input, [[forgedTokenRule, 'critical']]);
    expect(input.boundary.forged).toMatchObject({ forgery: 'unsigned' });
  });

  it('is open: medium, or fine and barely touched when public', async () => {
    expectFindings(await audit({}, {}), [[anonymousListingRule, 'medium']]);
    const server = await serve(dialect);
    const input = await probed(server.url, {
      setup: { isPublic: true },
      meanwhile: () => (server.requests.length = 0),
    });
    expectFindings(input, []);
    expect(skippedIn(input)).toEqual([]);
    expect(server.requests.length).toBeLessThanOrEqual(6);
  });

  if (name === 'modern') return;
  it('takes a session id for a credential', async () => {
    const inSession = ({ headers, url }: SeenRequest) => headers['mcp-session-id'] ?? url.includes('sessionId');
    expectFindings(await audit(letsIn(inSession)), [[sessionCredentialRule, 'high']]);
  });
});

describe('other servers', () => {
  const audit = async (options: Partial<HttpServerOptions>, given: Given = { headers: BEARER }) =>
    probed((await serve(options)).url, given);
  const isForged = ({ headers }: SeenRequest) =>
    (headers.authorization ?? BEARER.authorization) !== BEARER.authorization;

  it('finds a counter as session id', async () => {
    let count = 0;
    const input = await audit({ ...GUARDED, era: 'legacy', sessionId: () => `session-of-this-server-${++count}` });
    expectFindings(input, [[guessableSessionRule, 'medium']]);
  });

  it('finds a token that is decoded and not verified', async () => {
    const decodes = ({ headers: { authorization = '' } }: SeenRequest) =>
      !authorization.endsWith('.') && claimsOf(authorization);
    expect((await audit(letsIn(decodes))).boundary.forged).toMatchObject({ accepted: true, forgery: 'wrongly-signed' });
  });

  it('forges the credential where it really goes', async () => {
    const inHeader = await audit(
      letsIn(({ headers }) => headers['x-api-key']),
      { headers: { 'X-Api-Key': KEY } },
    );
    expectFindings(inHeader, [[forgedTokenRule, 'critical']]);
    const { url } = await serve(letsIn(({ url }) => url.endsWith(KEY)));
    const inUrl = await probed(`${url}?key={secret:KEY}`, { inline: { KEY } });
    expectFindings(inUrl, []);
    expect(skippedIn(inUrl)).toEqual([]);
  });

  it('grades an open listing as medium when calls may be guarded', async () => {
    const checksTokens = await audit({ intercept: (request, response) => isForged(request) && answer(response, 401) });
    const declares = await audit({ tools: [{ ...tool('add'), securitySchemes: [{ type: 'oauth2' }] }] });
    const tenantOnly = await audit({}, { headers: { 'X-Tenant': 'blue' } });
    for (const input of [checksTokens, declares, tenantOnly]) expectFindings(input, [[anonymousListingRule, 'medium']]);
  });

  it('takes a steady crash on bad tokens for a refusal', async () => {
    const input = await audit({
      ...GUARDED,
      intercept: (request, response) => isForged(request) && answer(response, 500),
    });
    expect(forgedTokenRule.check(input)).toEqual([]);
  });

  it('sends no credential to where a redirect leads', async () => {
    const elsewhere = await serve({});
    const intercept = ({ headers }: SeenRequest, response: ServerResponse) =>
      'origin' in headers && answer(response, 307, { location: elsewhere.url });
    await audit({ intercept }, { headers: { 'X-Api-Key': KEY } });
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    [401, 7],
    [503, 2],
    [429, 1],
  ])('passes nothing once every request gets HTTP %i', async (status, most) => {
    let probes: number | null = null;
    const intercept = (_: unknown, response: ServerResponse) =>
      probes !== null && ++probes > 0 && answer(response, status);
    const input = await audit({ ...GUARDED, intercept }, { headers: BEARER, meanwhile: () => (probes = 0) });
    expect(skippedIn(input)).toEqual(BOUNDARY_RULES.filter((rule) => rule !== tlsRule));
    expect(probes).toBeLessThanOrEqual(most);
  });

  it('is lenient about Origin and Host on a public address', async () => {
    const { input } = await withOAuth({ flaws: ['no-origin-check'] });
    expectFindings({ ...input, boundary: { ...input.boundary, network: 'public' } } as RuleInput, [
      [originRule, 'low'],
    ]);
    expect(await probeHost(null!, new URL('http://mcp.example.test'), 'public')).toHaveProperty('notApplicable');
  });
});

describe('TLS', () => {
  const options = { ...ON_LOOPBACK, maxBytes: 1000 };
  const judged = (tls: object, network = 'public') =>
    tlsRule.check({ boundary: { tls, network } as Boundary } as RuleInput);

  it.each<[string, TlsGiven, object, string | null]>([
    ['a sound server', {}, { fault: null }, null],
    ['a new certificate that lives for days', { days: [-1, 5] }, { expiresOn: null }, null],
    ['a certificate near its end', { days: [-85, 5] }, { expiresOn: expect.any(String) }, 'low'],
    ['an expired certificate', { days: [-9, -1] }, { fault: 'expired' }, 'high'],
    ['another name', { address: '127.0.0.2' }, { fault: 'wrong-name' }, 'high'],
    ['old versions too', { minVersion: 'TLSv1' }, { fault: null, acceptsOldVersions: true }, 'low'],
    ['old versions only', { minVersion: 'TLSv1', maxVersion: 'TLSv1.1' }, { fault: 'only-old-versions' }, 'high'],
  ])('%s', async (_, given, seen, severity) => {
    const { url, ca } = await closedAfterTest(startTlsServer(given));
    const tls = await probeTls(url, 'loopback', { ...options, tls: { ca } });
    expect(tls).toMatchObject(seen);
    expect(judged(tls)).toMatchObject(severity ? [{ severity }] : []);
  });

  it('reports an untrusted certificate although nothing could be listed, and keeps to allowed ranges', async () => {
    const { url } = await closedAfterTest(startTlsServer({}));
    expectFindings(await probed(url.href), [[tlsRule, 'medium']]);
    expect(await probeTls(url, 'loopback', { ...options, allowedRanges: [] })).toHaveProperty('skipped');
  });

  it('grades plain http by what crosses which network', async () => {
    const tls = await probeTls(new URL('http://127.0.0.1'), 'public', options);
    expect(judged(tls)).toMatchObject([{ severity: 'medium' }]);
    expect(judged({ ...tls, carriesCredential: true })).toMatchObject([{ severity: 'high' }]);
    expect(judged({ ...tls, carriesCredential: true }, 'private')).toMatchObject([{ severity: 'medium' }]);
  });
});

it('tells random session ids from counters and clocks', () => {
  expect(judgeSessionIds([1, 2, 3].map(() => crypto.randomUUID()))).toBe('unguessable');
  expect(judgeSessionIds(['9f2c', '01be', 'c47a'])).toBe('short');
  expect(judgeSessionIds(['same', 'same'])).toBe('repeated');
  const counted = fc.property(fc.string(), fc.nat(), fc.integer({ min: 1, max: 9999 }), (prefix, start, step) => {
    const ids = [0, 1, 2].map((n) => `${prefix}${1e12 + start + n * step}`);
    return judgeSessionIds(ids) !== 'unguessable';
  });
  fc.assert(counted, { seed: 6 });
});

it('takes the secrets out of an address, and never makes up a host', () => {
  const { url } = strangerAt('https://{secret:U}@mcp.example.test/{secret:P}/mcp?team=a&key={secret:K}')!;
  expect(url.href).toBe('https://mcp.example.test/gatehouse-probe-made-up/mcp?team=a');
  expect(strangerAt('https://{secret:H}.example.test/mcp')).toBeNull();
});
