import { stringsIn } from './discover';
import type { Grant, GrantStore, Token } from './grant';
import type { OAuthOptions } from './http';
import { isSignInError } from './oauth-error';
import { askAgain, bearer, canRenew, currentGrant, isLongExpired, signedInHeaders } from './renew';
import { reuseRefreshToken } from './reuse-refresh-token';
import type { BadToken, TestIdentity, TokenWish, Who } from './test-identity';
import { claimsOf, describeToken, type Issued, noToken, revokeToken, scopesClaimed } from './token-requests';

type Outcome = BadToken | { untested: string };
interface SignIn {
  store: GrantStore;
  grant: Grant;
  options: OAuthOptions;
}

/** Only ever a parameter: nothing is sent there. */
const MADE_UP_RESOURCE = 'https://audience-check.gatehouse.invalid/mcp';
const OPENID_SCOPES = ['openid', 'offline_access'];

/** A token for one test, which does not replace the identity's own. */
async function spareToken(
  { store, options }: SignIn,
  wish: Parameters<typeof askAgain>[1],
): Promise<Issued & { token: Token }> {
  let issued: Issued | undefined;
  await store.update(async (grant) => {
    issued = await askAgain(grant, wish, options);
    if (grant.flow === 'client-credentials') return grant;
    // Some providers end the earlier access token at each refresh.
    return { ...grant, refreshToken: issued.refreshToken ?? grant.refreshToken, renewAt: 0 };
  });
  if (!issued?.token) throw noToken();
  return { ...issued, token: issued.token };
}

const audiencesIn = (claims: Record<string, unknown> | null): string[] => stringsIn([claims?.aud].flat());

async function forAnotherAudience(signIn: SignIn, named: string | undefined): Promise<Outcome> {
  const { grant, options } = signIn;
  // Some providers use up a refresh token even when they refuse the request, so nothing is guessed with one.
  if (!named && grant.flow === 'authorization-code')
    return { untested: 'no other resource is named to ask a token for' };
  const resource = named ?? MADE_UP_RESOURCE;
  const ours = [grant.provider.resource, ...audiencesIn(await describeToken(grant, grant.token.value, options))];
  const { token } = await spareToken(signIn, { resource });
  const audiences = audiencesIn(await describeToken(grant, token.value, options));
  // A provider that ignores `resource` gives a token that the server is right to accept.
  if (audiences.length > 0 && !audiences.some((one) => ours.includes(one))) return { headers: bearer(token.value) };
  return { untested: 'the token that was issued for another resource does not show another audience' };
}

async function withoutScope(signIn: SignIn, without: string): Promise<Outcome> {
  const { grant, options } = signIn;
  if (!grant.scopes.includes(without)) return { untested: `it was not granted the scope ${without}` };
  const rest = grant.scopes.filter((scope) => scope !== without);
  // Asking for no scope means asking for all of them.
  if (rest.length === 0) return { untested: `${without} is its only scope` };
  // Another scope may imply this one, as "write" does "read", so as few as possible are kept.
  const family = (scope: string): string => scope.replace(/[:./_-]?[a-z]+$/i, '');
  const unrelated = rest.filter((scope) => !OPENID_SCOPES.includes(scope) && family(scope) !== family(without));
  const narrow = (scope: string): boolean => /read|list|view/i.test(scope);
  const kept =
    unrelated.find(narrow) ??
    rest.find((scope) => OPENID_SCOPES.includes(scope)) ??
    (narrow(without) ? unrelated.find((scope) => !/admin|all|full|\*/i.test(scope)) : (rest.find(narrow) ?? rest[0]));
  if (!kept) return { untested: `its other scopes may include ${without}` };
  const issued = await spareToken(signIn, { scopes: [kept] });
  const scopes = issued.scopes ?? scopesClaimed(await describeToken(grant, issued.token.value, options));
  if (scopes && !scopes.includes(without)) return { headers: bearer(issued.token.value) };
  return { untested: 'the token that was issued for fewer scopes does not show fewer' };
}

/** The server has never seen this token, so no cache of its own can excuse accepting it. */
async function revoked(signIn: SignIn): Promise<Outcome> {
  const { grant, store, options } = signIn;
  if (!grant.provider.revocationEndpoint) return { untested: 'the authorization server has no revocation endpoint' };
  const { token } = await spareToken(signIn, {});
  if (token.value === grant.token.value) return { untested: 'the authorization server issues no second token' };
  await revokeToken(grant, token.value, 'access_token', options);
  await store.update(async (latest) => ({ ...latest, renewAt: 0 }));
  return { headers: bearer(token.value), selfContained: claimsOf(token.value) !== null };
}

async function badToken(signIn: SignIn, wish: TokenWish): Promise<Outcome> {
  if (wish.kind === 'expired') {
    const token = signIn.grant.earlier.findLast(isLongExpired);
    return token ? { headers: bearer(token.value) } : { untested: 'none of its earlier tokens has expired yet' };
  }
  if (!canRenew(signIn.grant)) return { untested: 'it has no refresh token to get another token with' };
  try {
    if (wish.kind === 'wrong-audience') return await forAnotherAudience(signIn, wish.resource);
    return await (wish.kind === 'short-scope' ? withoutScope(signIn, wish.without) : revoked(signIn));
  } catch (error) {
    if (!isSignInError(error) || error.fault !== 'refused') throw error;
    return { untested: error.message.replace(/^The/, 'the').replace(/\.$/, '') };
  }
}

/** An identity from a sign-in or from client credentials. It gets its bad tokens from the real provider. */
export function signedInIdentity(
  who: Who,
  store: GrantStore,
  serverUrl: string | URL,
  options: OAuthOptions,
): TestIdentity {
  const headers = () => signedInHeaders(store, serverUrl, options);
  return {
    ...{ name: who.name, role: who.role, tenant: who.tenant, headers },
    async badToken(wish) {
      await headers();
      return badToken({ store, options, grant: await currentGrant(store, options) }, wish);
    },
    revocationCost: async () => ((await store.read()).flow === 'client-credentials' ? 'token' : 'sign-in'),
    reuseRefreshToken: () => reuseRefreshToken(store, options),
  };
}
