import { checkResourceAllowed } from '@modelcontextprotocol/client';
import type { AuthorizationServer, Boundary, ResourceMetadata } from '@/lib/audit/model/boundary';
import { sortedSet, textOf } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { discover, type Discovery, type Found, stringsIn } from '../oauth/discover';
import { isSecure } from '../oauth/http';
import { discard, isEventStream, type Wire } from './wire';

export type Metadata = Pick<Boundary, 'resourceMetadata' | 'authorizationServer'>;

const ENDPOINTS = [
  'issuer',
  'authorization_endpoint',
  'token_endpoint',
  'registration_endpoint',
  'revocation_endpoint',
];
const MAX_CHARS = 300;
const MAX_ITEMS = 100;
export const NO_OAUTH = { notApplicable: 'It shows no sign of using OAuth.' };

const short = (text: string): string => shorten(text, MAX_CHARS);
const shortOrNull = (text: string | null): string | null => text && short(text);
export const boundedSet = (items: string[]): string[] => sortedSet(items.map(short)).slice(0, MAX_ITEMS);
const hasAny = (found: Found | null, ...keys: string[]): boolean => keys.some((key) => key in (found?.document ?? {}));

/** Some servers answer every path with the same JSON, or with a stream. Neither is metadata. */
export async function findMetadata(wire: Wire, url: URL, challenge: string | null): Promise<Discovery> {
  const found = await discover(url, challenge, async (target, init) => {
    const response = await wire.browse(target, init);
    if (!isEventStream(response)) return response;
    await discard(response);
    return new Response(null, { status: 404 });
  });
  const { resource, authorizationServer } = found;
  return {
    ...found,
    resource: hasAny(resource, 'resource', 'authorization_servers') ? resource : null,
    authorizationServer: hasAny(authorizationServer, 'issuer', 'token_endpoint') ? authorizationServer : null,
  };
}

function resourceDocument({ url, document }: Found, endpoint: URL): ResourceMetadata['document'] {
  const resource = textOf(document, 'resource');
  // A server with an SSE endpoint beside /mcp often has one document for both.
  const requests = [endpoint, new URL(endpoint.pathname.replace(/\/sse\/?$/, '/mcp'), endpoint)];
  const coversEndpoint =
    resource !== null &&
    URL.canParse(resource) &&
    requests.some((requestedResource) =>
      checkResourceAllowed({ requestedResource, configuredResource: resource.replace(/\/$/, '') }),
    );
  const issuers = boundedSet(stringsIn(document.authorization_servers));
  return { url: short(url), resource: shortOrNull(resource), coversEndpoint, issuers };
}

function serverDocument({ url, document }: Found): AuthorizationServer['document'] {
  const grants = document.grant_types_supported;
  return {
    url: short(url),
    issuer: shortOrNull(textOf(document, 'issuer')),
    plainEndpoints: ENDPOINTS.filter((name) => {
      const address = textOf(document, name) ?? '';
      return /^http:/i.test(address) && !isSecure(address);
    }),
    hasTokenEndpoint: Boolean(textOf(document, 'token_endpoint')),
    hasCodeFlow: 'authorization_endpoint' in document && (!grants || stringsIn(grants).includes('authorization_code')),
    pkceMethods: boundedSet(stringsIn(document.code_challenge_methods_supported)),
  };
}

/** `challenge` is undefined when it gave no 401. `hasOAuthToken` says that the audit's own token came from OAuth. */
export function describeMetadata(
  { resource, issuer, authorizationServer, outage, lookups }: Discovery,
  endpoint: URL,
  challenge: string | null | undefined,
  hasOAuthToken: boolean,
): Metadata {
  const inChallenge = challenge === undefined ? null : lookups.some(({ via }) => via === 'challenge');
  // A product's own sign-in may share an origin with an endpoint that takes only API keys.
  const asksForOwnTokens = authorizationServer && /\bbearer\b/i.test(challenge ?? '');
  if (!resource && !inChallenge && !hasOAuthToken && !asksForOwnTokens) {
    return { resourceMetadata: NO_OAUTH, authorizationServer: NO_OAUTH };
  }
  const unread = outage ? { skipped: `Its OAuth metadata could not be read. ${outage}` } : null;
  if (!resource && unread) return { resourceMetadata: unread, authorizationServer: unread };
  const document = resource && resourceDocument(resource, endpoint);
  const resourceMetadata = { inChallenge, document };
  if (!authorizationServer && !document?.issuers.length) {
    return { resourceMetadata, authorizationServer: { notApplicable: 'It names no authorization server.' } };
  }
  const server = { issuer: short(issuer), document: authorizationServer && serverDocument(authorizationServer) };
  return { resourceMetadata, authorizationServer: authorizationServer ? server : (unread ?? server) };
}
