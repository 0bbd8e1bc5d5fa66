import * as oauth from 'oauth4webapi';
import { MINUTE, now } from '@/lib/platform/clock';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { claimAt, profileOf, type Profile } from './claims';
import { privateUrl, redirectUri, withProvider, type Provider } from './provider';
import { SsoRefused } from './refusals';

export const ATTEMPT_LIFETIME = 15 * MINUTE;

/** Kept by the browser, encrypted, so that a stranger who begins sign-ins stores nothing here. */
interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
  expiresAt: number;
}

const contextOf = (state: string): string => `single-sign-on:${state}`;

function openAttempt(sealed: string, state: string): Attempt | null {
  try {
    const attempt: Attempt = JSON.parse(decrypt(Buffer.from(sealed, 'base64url'), contextOf(state)).toString());
    return attempt.expiresAt > now().getTime() ? attempt : null;
  } catch {
    return null;
  }
}

/** Gives where to send the browser, and the attempt that it must bring back. */
export function beginSso(): Promise<{ url: string; state: string; attempt: string }> {
  return withProvider(async ({ settings, metadata }) => {
    const [state, nonce] = [oauth.generateRandomState(), oauth.generateRandomNonce()];
    const verifier = oauth.generateRandomCodeVerifier();
    const url = privateUrl(metadata.authorization_endpoint);
    const parameters = {
      ...{ response_type: 'code', client_id: settings.clientId, redirect_uri: redirectUri(), state, nonce },
      // Providers that lack a groups scope may refuse a request for it.
      scope: settings.scopes ?? `openid email profile${metadata.scopes_supported?.includes('groups') ? ' groups' : ''}`,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    };
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
    const attempt: Attempt = { state, nonce, verifier, expiresAt: now().getTime() + ATTEMPT_LIFETIME };
    const sealed = Buffer.from(encrypt(JSON.stringify(attempt), contextOf(state)));
    return { url: url.href, state, attempt: sealed.toString('base64url') };
  });
}

function clientAuth({ settings: { clientSecret, clientAuth }, metadata }: Provider): oauth.ClientAuth {
  if (!clientSecret) return oauth.None();
  // Providers disagree on how a Basic header is encoded, and not on a form.
  const takesForm = metadata.token_endpoint_auth_methods_supported?.includes('client_secret_post');
  const inForm = clientAuth ? clientAuth === 'post' : takesForm;
  return inForm ? oauth.ClientSecretPost(clientSecret) : oauth.ClientSecretBasic(clientSecret);
}

async function userInfoFor(
  provider: Provider,
  idToken: oauth.IDToken,
  token: string,
): Promise<Record<string, unknown>> {
  const { settings, metadata, client, through } = provider;
  const isEnough = claimAt(idToken, settings.groupsClaim) !== undefined && Boolean(idToken.email);
  if (!metadata.userinfo_endpoint || (isEnough && idToken.email_verified !== undefined)) return {};
  try {
    const response = await oauth.userInfoRequest(metadata, client, token, through);
    return await oauth.processUserInfoResponse(metadata, client, idToken.sub, response);
  } catch (error) {
    // Otherwise an outage would read as the loss of every group.
    if (!isEnough) throw error;
    return {};
  }
}

/** Exchanges the code in the callback's query, and gives what the provider vouches for. */
export async function completeSso(query: URLSearchParams, sealedAttempt: string): Promise<Profile> {
  const attempt = openAttempt(sealedAttempt, query.get('state') ?? '');
  if (!attempt) throw new SsoRefused('expired');
  return withProvider(async (provider) => {
    const { settings, metadata, client, through } = provider;
    const answer = oauth.validateAuthResponse(metadata, client, query, attempt.state);
    const response = await oauth.authorizationCodeGrantRequest(
      ...[metadata, client, clientAuth(provider), answer, redirectUri(), attempt.verifier, through],
    );
    const expected = { expectedNonce: attempt.nonce, requireIdToken: true };
    const tokens = await oauth.processAuthorizationCodeResponse(metadata, client, response, expected);
    await oauth.validateApplicationLevelSignature(metadata, response, through);
    const idToken = oauth.getValidatedIdTokenClaims(tokens);
    if (!idToken) throw new Error('The provider sent no ID token.');
    return profileOf(idToken, await userInfoFor(provider, idToken, tokens.access_token), settings.groupsClaim);
  });
}
