import * as oauth from 'oauth4webapi';
import { clientSchema, type Grant, type OAuthClient, type Provider } from './grant';
import { askProvider, isLoopback, type OAuthOptions } from './http';
import { knownCode, SignInError } from './oauth-error';
import { renewalTime } from './renew';
import { type Issued, metadataOf, noToken, requestToken } from './token-requests';

/** A sign-in that awaits the browser's return. It is secret, and good for one use. */
export interface PendingSignIn {
  provider: Provider;
  client: OAuthClient;
  redirectUri: string;
  scopes: string[];
  state: string;
  verifier: string;
}

export interface SignInRequest {
  provider: Provider;
  client: OAuthClient;
  redirectUri: string;
  /** By default, those that the server asks for. */
  scopes?: string[];
  /** For a test identity: asks who is signing in even if the browser has a session. */
  freshLogin?: boolean;
  /** For a test identity: `AccessSetup.otherResource`, so that the sign-in covers it too. */
  otherResource?: string;
}

/** Registers Gatehouse (RFC 7591), as a public client where the provider has those. */
export async function registerClient(
  provider: Provider,
  redirectUri: string,
  options: OAuthOptions,
): Promise<OAuthClient> {
  if (!provider.registrationEndpoint) {
    const message = 'The authorization server does not register clients by itself. Register one, and enter its id.';
    throw new SignInError('refused', message);
  }
  const methods = ['none', 'client_secret_basic', 'client_secret_post'];
  const metadata = {
    client_name: 'Gatehouse',
    application_type: redirectUri.startsWith('http:') && isLoopback(new URL(redirectUri)) ? 'native' : 'web',
    redirect_uris: [redirectUri],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: methods.find((method) => provider.authMethods.includes(method)) ?? 'none',
  };
  const body = await askProvider('the registration of a client', options, (through) =>
    oauth.dynamicClientRegistrationRequest(metadataOf(provider), metadata, through),
  );
  const { client_id: id, client_secret: secret } = body;
  if (typeof id !== 'string' || !id) throw new SignInError('refused', 'The authorization server gave no client id.');
  const method = body.token_endpoint_auth_method ?? metadata.token_endpoint_auth_method;
  if (method === 'none' || typeof secret !== 'string') return { id };
  return { id, secret, authMethod: clientSchema.shape.authMethod.safeParse(method).data };
}

/** Gives the address to send the browser to. Sends no request. */
export async function startSignIn(request: SignInRequest): Promise<{ url: string; pending: PendingSignIn }> {
  const { provider, client, redirectUri, freshLogin, otherResource } = request;
  if (!provider.authorizationEndpoint || !provider.hasPkce) {
    const lack = provider.authorizationEndpoint ? 'does not declare PKCE with S256' : 'has no https sign-in page';
    throw new SignInError('refused', `The authorization server ${lack}. Use client credentials or a static header.`);
  }
  const wanted = request.scopes?.length ? request.scopes : provider.scopes;
  // Alone, it would replace the provider's default scopes.
  const offline = provider.hasOfflineAccess && wanted.length > 0;
  const scopes = [...new Set([...wanted, ...(offline ? ['offline_access'] : [])])];
  const [state, verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()];
  const url = new URL(provider.authorizationEndpoint);
  const parameters = {
    response_type: 'code',
    client_id: client.id,
    redirect_uri: redirectUri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
    resource: provider.resource,
    scope: scopes.join(' '),
    // OpenID Connect grants offline access only with consent.
    prompt: [freshLogin && 'login', offline && 'consent'].filter(Boolean).join(' '),
  };
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  if (otherResource) url.searchParams.append('resource', otherResource);
  return { url: url.href, pending: { provider, client, redirectUri, scopes, state, verifier } };
}

function codeIn(callback: URLSearchParams, { provider, client, state }: PendingSignIn): string {
  try {
    const code = oauth
      .validateAuthResponse(metadataOf(provider), { client_id: client.id }, callback, state)
      .get('code');
    if (code) return code;
  } catch (error) {
    if (error instanceof oauth.AuthorizationResponseError) {
      const code = knownCode(error.error);
      throw new SignInError('refused', `The sign-in was not granted${code ? ` (${code})` : ''}. Connect again.`, code);
    }
  }
  const message = 'The answer does not belong to this sign-in: its state, issuer or code is wrong. Connect again.';
  throw new SignInError('refused', message);
}

function grantOf(asked: Pick<Grant, 'flow' | 'provider' | 'client' | 'scopes'>, issued: Issued): Grant {
  const { token, refreshToken, scopes = asked.scopes } = issued;
  if (!token) throw noToken();
  return { ...asked, scopes, token, refreshToken, renewAt: renewalTime(token), earlier: [] };
}

/** `callback` is the query that the browser came back with. Its state and issuer are checked before the code is sent. */
export async function finishSignIn(
  pending: PendingSignIn,
  callback: URLSearchParams,
  options: OAuthOptions,
): Promise<Grant> {
  const { provider, client, scopes, verifier, redirectUri } = pending;
  const parameters = { code: codeIn(callback, pending), code_verifier: verifier, redirect_uri: redirectUri };
  const issued = await requestToken(pending, 'authorization_code', parameters, options);
  return grantOf({ flow: 'authorization-code', provider, client, scopes }, issued);
}

export async function signInAsClient(
  request: Pick<SignInRequest, 'provider' | 'client' | 'scopes'>,
  options: OAuthOptions,
): Promise<Grant> {
  const { provider, client } = request;
  const scopes = request.scopes?.length ? request.scopes : provider.scopes;
  const issued = await requestToken(request, 'client_credentials', { scopes }, options);
  return grantOf({ flow: 'client-credentials', provider, client, scopes }, issued);
}
