import * as oauth from 'oauth4webapi';
import { isObject, tryJson } from '@/lib/audit/snapshot/json';
import { now } from '@/lib/platform/clock';
import { scopesIn, stringsIn } from './discover';
import type { Grant, OAuthClient, Provider, Token } from './grant';
import { askProvider, type OAuthOptions } from './http';
import { SignInError } from './oauth-error';

type Party = Pick<Grant, 'provider' | 'client'>;

export interface Issued {
  /** Null when the answer held none that can be used. Its refresh token must be kept even then. */
  token: Token | null;
  refreshToken?: string;
  /** Absent when the answer does not say. */
  scopes?: string[];
}

export function metadataOf(provider: Provider): oauth.AuthorizationServer {
  return {
    issuer: provider.issuer,
    token_endpoint: provider.tokenEndpoint,
    registration_endpoint: provider.registrationEndpoint,
    revocation_endpoint: provider.revocationEndpoint,
    introspection_endpoint: provider.introspectionEndpoint,
    authorization_response_iss_parameter_supported: provider.sendsIssuer,
  };
}

function authenticationOf({ authMethods }: Provider, { id, secret, authMethod }: OAuthClient): oauth.ClientAuth {
  if (!secret) return oauth.None();
  const onlyPost = authMethods.includes('client_secret_post') && !authMethods.includes('client_secret_basic');
  if (authMethod ? authMethod === 'client_secret_post' : onlyPost) return oauth.ClientSecretPost(secret);
  // The library also escapes "-", "_" and ".", which the many providers that do not decode then refuse.
  const pair = btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`);
  return (_server, _client, _body, headers) => headers.set('authorization', `Basic ${pair}`);
}

const argumentsOf = ({ provider, client }: Party) =>
  [metadataOf(provider), { client_id: client.id }, authenticationOf(provider, client)] as const;

/** What a JWT says of itself, unverified. Null for an opaque token. */
export function claimsOf(token = ''): Record<string, unknown> | null {
  const parts = token.split('.');
  const claims = parts.length === 3 && tryJson(Buffer.from(parts[1] ?? '', 'base64url').toString());
  return isObject(claims) ? claims : null;
}

export function scopesClaimed(claims: Record<string, unknown> | null): string[] | undefined {
  const scope = claims?.scope ?? claims?.scp;
  return typeof scope === 'string' ? scopesIn(scope) : Array.isArray(scope) ? stringsIn(scope) : undefined;
}

function tokenIn({ access_token: value, expires_in: lifetime }: Record<string, unknown>): Token | null {
  if (typeof value !== 'string' || !/^[!-~]+$/.test(value)) return null;
  const seconds = Number(lifetime);
  if (seconds > 0 && Number.isFinite(seconds)) return { value, expiresAt: now().getTime() + seconds * 1000 };
  const { exp } = claimsOf(value) ?? {};
  return { value, expiresAt: typeof exp === 'number' ? exp * 1000 : null };
}

/** The answer is read leniently: the library would drop a rotated refresh token over a fault in an unused ID token. */
export async function requestToken(
  party: Party,
  grantType: 'authorization_code' | 'refresh_token' | 'client_credentials',
  { scopes = [], ...given }: { scopes?: string[]; resource?: string; refresh_token?: string } | CodeParameters,
  options: OAuthOptions,
): Promise<Issued> {
  const parameters = { resource: party.provider.resource, ...given, ...(scopes[0] && { scope: scopes.join(' ') }) };
  const body = await askProvider('a request for a token', options, (through) =>
    oauth.genericTokenEndpointRequest(...argumentsOf(party), grantType, parameters, through),
  );
  const token = tokenIn(body);
  const refreshToken = typeof body.refresh_token === 'string' && body.refresh_token ? body.refresh_token : undefined;
  return { token, refreshToken, scopes: scopesClaimed(body) ?? scopesClaimed(token && claimsOf(token.value)) };
}

interface CodeParameters {
  code: string;
  code_verifier: string;
  redirect_uri: string;
  scopes?: undefined;
}

export const noToken = (): SignInError =>
  new SignInError('outage', 'The authorization server answered without an access token that can be used.');

export async function revokeToken(
  party: Party,
  token: string,
  hint: 'access_token' | 'refresh_token',
  options: OAuthOptions,
): Promise<void> {
  if (!party.provider.revocationEndpoint) {
    throw new SignInError('refused', 'The authorization server has no revocation endpoint.');
  }
  const additionalParameters = { token_type_hint: hint };
  await askProvider('a revocation', options, (through) =>
    oauth.revocationRequest(...argumentsOf(party), token, { ...through, additionalParameters }),
  );
}

/** A token's claims, from itself or from introspection. Null when neither tells. */
export async function describeToken(party: Party, token: string, options: OAuthOptions) {
  const claims = claimsOf(token);
  if (claims || !party.provider.introspectionEndpoint) return claims;
  const body = await askProvider('a question about a token', options, (through) =>
    oauth.introspectionRequest(...argumentsOf(party), token, through),
  );
  return body.active === true ? body : null;
}
