import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { HOUR, MINUTE, moveClock } from '@/lib/platform/clock';
import { SCOPES } from '@/test/fixtures/auth/accounts';
import { type AuthorizationServer, startAuthorizationServer } from '@/test/fixtures/auth/authorization-server';
import { logIn } from '@/test/fixtures/auth/log-in';
import { type ProtectedServer, startProtectedServer } from '@/test/fixtures/auth/protected-server';
import { ON_LOOPBACK as options, REDIRECT_URI, signIn } from '@/test/fixtures/auth/sign-in';
import { discover } from './discover';
import { findProvider } from './find-provider';
import { grantSchema, memoryStore } from './grant';
import { revokeGrant, signedInHeaders } from './renew';
import { finishSignIn, registerClient, signInAsClient, startSignIn } from './sign-in';

let provider: AuthorizationServer;
let server: ProtectedServer;
beforeAll(async () => {
  provider = await startAuthorizationServer();
  server = await startProtectedServer(provider);
});
afterEach(() => {
  Object.assign(provider.options, { down: false, intercept: undefined, editMetadata: undefined });
  server.options.editMetadata = undefined;
});
afterAll(() => Promise.all([provider.close(), server.close()]));

const tokenRequests = () => provider.requests.filter((request) => request === 'POST /token').length;
const factsOf = ({ authorization }: Record<string, string>) => provider.inspect(authorization!.slice('Bearer '.length));

describe('discovery', () => {
  it('says how each document was found', async () => {
    const found = await discover(new URL(server.url), 'Basic realm="x", Bearer scope="a b"', fetch);
    expect(found).toMatchObject({
      challengeScopes: ['a', 'b'],
      resource: { via: 'well-known-path', document: { resource: server.url } },
      authorizationServer: { via: 'oauth', document: { issuer: provider.issuer } },
      outage: null,
    });
    expect(found.lookups).toHaveLength(2);
  });

  it.each([
    ['another resource', { resource: 'https://other.example.test/mcp' }, {}, /another resource/],
    ['another issuer', {}, { issuer: 'https://other.example.test' }, /another issuer/],
    ['a plain token endpoint', {}, { token_endpoint: 'http://login.example.test/token' }, /https/],
  ])('refuses metadata with %s', async (_, ofResource, ofProvider, message) => {
    server.options.editMetadata = (document) => void Object.assign(document, ofResource);
    provider.options.editMetadata = (document) => void Object.assign(document, ofProvider);
    await expect(findProvider(server.url, options)).rejects.toThrow(message);
  });

  it('refuses a provider that the client is not registered at, and loopback unless it is allowed', async () => {
    await expect(findProvider(server.url, options, 'https://login.example.test')).rejects.toThrow(/No secret was sent/);
    await expect(findProvider(server.url, { ...options, allowedRanges: [] })).rejects.toThrow(/allowed range/);
  });
});

describe('signing in', () => {
  it('gets a token for the server, and can end the sign-in', async () => {
    const grant = grantSchema.parse(JSON.parse(JSON.stringify(await signIn(server.url, 'acme-admin'))));
    const headers = await signedInHeaders(memoryStore(grant), server.url, options);
    expect(await factsOf(headers)).toMatchObject({ account: 'acme-admin', audience: server.url, scopes: SCOPES });
    await expect(signedInHeaders(memoryStore(grant), 'https://moved.example.test', options)).rejects.toThrow(/changed/);
    expect(await revokeGrant(grant, options)).toBe(true);
    expect(await factsOf(headers)).toMatchObject({ revoked: true });
  });

  it('sends no code that came with the wrong state or issuer', async () => {
    const found = await findProvider(server.url, options);
    const client = await registerClient(found, REDIRECT_URI, options);
    const { url, pending } = await startSignIn({ provider: found, client, redirectUri: REDIRECT_URI });
    const back = Object.fromEntries((await logIn(url, 'acme-member')).searchParams);
    const before = tokenRequests();
    for (const change of [{ state: 'other' }, { iss: 'https://other.example.test' }, { iss: '' }]) {
      const callback = new URLSearchParams(Object.assign({ ...back }, change));
      await expect(finishSignIn(pending, callback, options)).rejects.toThrow(/does not belong/);
    }
    expect(tokenRequests()).toBe(before);
  });

  it('lets no secret follow a redirect', async () => {
    const request = { provider: await findProvider(server.url, options), client: { id: 'acme-admin', secret: 'x' } };
    await expect(signInAsClient(request, options)).rejects.toThrow(/invalid_client/);
    provider.options.intercept = (_, response) => Boolean(response.writeHead(307, { location: server.url }).end());
    const before = server.requests.length;
    await expect(signInAsClient(request, options)).rejects.toThrow(/redirect/);
    expect(server.requests).toHaveLength(before);
  });
});

describe('renewing', () => {
  it('refreshes once however many race, and keeps each rotated token', async () => {
    const store = memoryStore(await signIn(server.url, 'acme-member'));
    for (let hour = 0; hour < 3; hour++) {
      moveClock(HOUR);
      const before = tokenRequests();
      const all = await Promise.all(Array.from({ length: 8 }, () => signedInHeaders(store, server.url, options)));
      expect(tokenRequests()).toBe(before + 1);
      expect(new Set(all.map(({ authorization }) => authorization)).size).toBe(1);
      expect(await factsOf(all[0]!)).toMatchObject({ expired: false, revoked: false });
    }
  });

  it('keeps a refresh token that came without an access token', async () => {
    const store = memoryStore(await signIn(server.url, 'acme-member'));
    moveClock(HOUR);
    provider.options.intercept = (_, response) => Boolean(response.end('{"refresh_token":"next"}'));
    await expect(signedInHeaders(store, server.url, options)).rejects.toMatchObject({ fault: 'outage' });
    expect((await store.read()).refreshToken).toBe('next');
  });

  it('tells an outage from a lapsed sign-in', async () => {
    const store = memoryStore(await signIn(server.url, 'acme-colleague'));
    const headers = () => signedInHeaders(store, server.url, options);
    provider.options.down = true;
    moveClock(57 * MINUTE);
    expect(await factsOf(await headers())).toMatchObject({ expired: false });
    moveClock(HOUR);
    await expect(headers()).rejects.toMatchObject({ fault: 'outage' });
    provider.options.down = false;
    expect(await factsOf(await headers())).toMatchObject({ expired: false });

    await provider.signOut('acme-colleague');
    moveClock(HOUR);
    await expect(headers()).rejects.toMatchObject({ fault: 'lapsed' });
    const before = tokenRequests();
    await expect(headers()).rejects.toMatchObject({ fault: 'lapsed' });
    expect(tokenRequests()).toBe(before);
  });
});
