import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import type { HttpClient } from '@/lib/platform/http/client';
import { OutboundError, type OutboundFault } from '@/lib/platform/http/outbound-error';
import { jsonObjectOf } from './http';
import { isOutageStatus } from './oauth-error';

interface Place {
  url: string;
  via: 'challenge' | 'well-known-path' | 'well-known-root' | 'oauth' | 'openid';
}

export interface Lookup extends Place {
  /** Null when there was no answer. */
  status: number | null;
  failure?: { fault: OutboundFault; message: string };
}

export interface Found extends Place {
  /** As it was sent: nothing in it has been checked. */
  document: Record<string, unknown>;
}

export interface Discovery {
  /** The scopes that the challenge names. */
  challengeScopes: string[];
  /** RFC 9728 metadata. */
  resource: Found | null;
  /** Whose metadata was sought: the first that the resource names, else the server's own origin, as in 2025-03-26. */
  issuer: string;
  /** RFC 8414 or OpenID metadata. */
  authorizationServer: Found | null;
  /** Every request, in order. */
  lookups: Lookup[];
  /** Why a document that is missing may yet exist: a request for it failed, or was throttled. */
  outage: string | null;
}

export const stringsIn = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];

export const scopesIn = (scope: string | undefined): string[] => scope?.split(/[\s,]+/).filter(Boolean) ?? [];

const pathOf = ({ pathname }: URL): string => pathname.replace(/\/$/, '');

function resourcePlaces(server: URL, named: URL | undefined): Place[] {
  const root = `${server.origin}/.well-known/oauth-protected-resource`;
  return [
    ...(named ? [{ via: 'challenge', url: named.href } as const] : []),
    ...(pathOf(server) ? [{ via: 'well-known-path', url: root + pathOf(server) } as const] : []),
    { via: 'well-known-root', url: root },
  ];
}

function issuerPlaces(issuer: string): Place[] {
  if (!/^https?:\/\//i.test(issuer) || !URL.canParse(issuer)) return [];
  const [{ origin }, path] = [new URL(issuer), pathOf(new URL(issuer))];
  return [
    { via: 'oauth', url: `${origin}/.well-known/oauth-authorization-server${path}` },
    { via: 'openid', url: `${origin}/.well-known/openid-configuration${path}` },
    { via: 'openid', url: `${origin}${path}/.well-known/openid-configuration` },
  ];
}

/**
 * Finds a server's metadata in the order that MCP gives, and judges none of it: two requests for a correct server.
 * `challenge` is the WWW-Authenticate header of its 401. `fetch` must add no credential.
 */
export async function discover(
  server: URL,
  challenge: string | null,
  fetch: HttpClient['fetch'],
  preferredIssuer?: string,
): Promise<Discovery> {
  const lookups: Lookup[] = [];
  let outage: string | null = null;

  async function firstOf(places: Place[]): Promise<Found | null> {
    let trouble: string | null = null;
    for (const place of places) {
      if (lookups.some(({ url, status }) => url === place.url || status === 429)) continue;
      try {
        const response = await fetch(place.url, { headers: { accept: 'application/json' } });
        const { status } = response;
        const document = response.ok ? await jsonObjectOf(response) : await response.body?.cancel();
        lookups.push({ ...place, status });
        if (document) return { ...place, document };
        if (isOutageStatus(status)) trouble ??= `${new URL(place.url).host} answered HTTP ${status}.`;
      } catch (error) {
        if (!(error instanceof OutboundError)) throw error;
        lookups.push({ ...place, status: null, failure: { fault: error.fault, message: error.message } });
        trouble ??= error.message;
      }
    }
    outage ??= trouble;
    return null;
  }

  // The SDK reads only a header that begins with its scheme.
  const bearer = /(?:^|,\s*)(Bearer\s.*)/i.exec(challenge ?? '')?.[1] ?? challenge ?? '';
  const named = extractWWWAuthenticateParams(new Response(null, { headers: { 'www-authenticate': bearer } }));
  const resource = await firstOf(resourcePlaces(server, named.resourceMetadataUrl));
  const issuers = stringsIn(resource?.document.authorization_servers);
  const issuer = issuers.find((one) => sameIssuer(one, preferredIssuer)) ?? issuers[0] ?? server.origin;
  const authorizationServer = await firstOf(issuerPlaces(issuer));
  return { challengeScopes: scopesIn(named.scope), resource, issuer, authorizationServer, lookups, outage };
}

/** A final slash is often added or lost between two documents, and names nobody else. */
export function sameIssuer(one: string, other: unknown): boolean {
  return typeof other === 'string' && one.replace(/\/$/, '') === other.replace(/\/$/, '');
}
