import { MINUTE, now } from '@/lib/platform/clock';
import type { Grant, GrantStore, Token } from './grant';
import type { OAuthOptions } from './http';
import { isSignInError, SignInError } from './oauth-error';
import { type Issued, noToken, requestToken, revokeToken } from './token-requests';

/** Servers allow for clocks that differ, commonly by up to this much. */
const CLOCK_LEEWAY = 5 * MINUTE;
/** A token must outlast the audit that it is taken for. */
const RENEWAL_MARGIN = 5 * MINUTE;
const UNKNOWN_LIFETIME = 30 * MINUTE;
const ENDS_SIGN_IN = /^(invalid_(grant|client|token|scope|target)|unauthorized_client|access_denied|.*_refresh_token)$/;

export function renewalTime({ expiresAt }: Token): number {
  const time = now().getTime();
  return expiresAt === null ? time + UNKNOWN_LIFETIME : expiresAt - Math.min(RENEWAL_MARGIN, (expiresAt - time) / 2);
}

export const isLongExpired = ({ expiresAt }: Pick<Token, 'expiresAt'>): boolean =>
  expiresAt !== null && expiresAt + CLOCK_LEEWAY < now().getTime();

const hasExpired = ({ expiresAt }: Token): boolean => expiresAt !== null && expiresAt <= now().getTime();

export const canRenew = (grant: Grant): boolean => grant.flow === 'client-credentials' || Boolean(grant.refreshToken);

/** Call it under the store's lock, and save the refresh token that it gives. */
export function askAgain(
  grant: Grant,
  wish: { scopes?: string[]; resource?: string },
  options: OAuthOptions,
): Promise<Issued> {
  return grant.flow === 'client-credentials'
    ? requestToken(grant, 'client_credentials', { scopes: grant.scopes, ...wish }, options)
    : requestToken(grant, 'refresh_token', { refresh_token: grant.refreshToken, ...wish }, options);
}

export function withIssued(grant: Grant, { token, refreshToken = grant.refreshToken, scopes }: Issued): Grant {
  if (!token) return { ...grant, refreshToken };
  // A provider may hand out the same token again, with a longer life.
  const replaced = [...grant.earlier, grant.token].filter((old) => old.expiresAt !== null && old.value !== token.value);
  const earlier = [replaced.findLast(isLongExpired), replaced.find((old) => !isLongExpired(old))];
  return {
    ...{ ...grant, token, refreshToken, scopes: scopes ?? grant.scopes },
    renewAt: renewalTime(token),
    earlier: earlier.filter((old) => old !== undefined),
  };
}

/**
 * The grant, with a token that is valid now. Of several callers that race, one renews and the others use its token.
 * `refused` is a token that the server has just turned away, to be replaced even if it looks valid.
 */
export async function currentGrant(store: GrantStore, options: OAuthOptions, refused?: string): Promise<Grant> {
  const isDue = (grant: Grant): boolean =>
    !grant.lapsed &&
    (grant.token.value === refused || (canRenew(grant) ? grant.renewAt <= now().getTime() : hasExpired(grant.token)));
  let trouble: SignInError | undefined;

  // It returns in every case, because a store rolls back when it throws.
  async function renew(grant: Grant): Promise<Grant> {
    if (!isDue(grant)) return grant;
    if (!canRenew(grant)) return { ...grant, lapsed: 'Its token is no longer valid, and it has no refresh token.' };
    try {
      const issued = await askAgain(grant, {}, options);
      if (!issued.token) trouble = noToken();
      return withIssued(grant, issued);
    } catch (error) {
      if (!isSignInError(error)) throw error;
      if (error.fault === 'refused' && ENDS_SIGN_IN.test(error.code ?? '')) return { ...grant, lapsed: error.message };
      trouble = new SignInError('outage', error.message, error.code);
      return grant;
    }
  }

  const seen = await store.read();
  const grant = isDue(seen) ? await store.update(renew) : seen;
  if (grant.lapsed) throw new SignInError('lapsed', `The sign-in has lapsed. ${grant.lapsed} Connect again.`);
  if (trouble && (hasExpired(grant.token) || grant.renewAt === 0 || grant.token.value === refused)) throw trouble;
  return grant;
}

export const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });

/** Rejects with a SignInError whose fault is `lapsed` or `outage`. */
export async function signedInHeaders(
  store: GrantStore,
  serverUrl: string | URL,
  options: OAuthOptions,
): Promise<Record<string, string>> {
  const { provider, token } = await currentGrant(store, options);
  if (new URL(serverUrl).origin === provider.origin) return bearer(token.value);
  throw new SignInError(
    'lapsed',
    `The sign-in was for ${provider.origin}, and the address has changed. Connect again.`,
  );
}

/** Ends a sign-in at its provider, before it is forgotten. False when the provider could not be told. */
export async function revokeGrant(grant: Grant, options: OAuthOptions): Promise<boolean> {
  const { refreshToken, token } = grant;
  try {
    await revokeToken(grant, refreshToken ?? token.value, refreshToken ? 'refresh_token' : 'access_token', options);
    return true;
  } catch (error) {
    if (isSignInError(error)) return false;
    throw error;
  }
}
