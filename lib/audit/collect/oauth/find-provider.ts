import { checkResourceAllowed } from '@modelcontextprotocol/client';
import { shorten } from '@/lib/audit/text/shorten';
import type { HttpClient } from '@/lib/platform/http/client';
import { discover, type Discovery, sameIssuer, stringsIn } from './discover';
import type { Provider } from './grant';
import { isSecure, type OAuthOptions, withHttp } from './http';
import { SignInError } from './oauth-error';

const refusal = (message: string): SignInError => new SignInError('refused', message);

async function challengeOf(server: URL, fetch: HttpClient['fetch']): Promise<string | null> {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });
  let response = await fetch(server, { method: 'POST', headers, body });
  await response.body?.cancel();
  if (response.status === 404 || response.status === 405) {
    // The older SSE transport begins with a GET.
    response = await fetch(server, { headers: { accept: 'text/event-stream' } });
    await response.body?.cancel();
  }
  return response.headers.get('www-authenticate');
}

/** A server that names another's resource would be handed tokens for it. */
function resourceOf(server: URL, { resource }: Discovery): string {
  const named = resource?.document.resource;
  if (named === undefined) return server.origin + server.pathname.replace(/^\/$/, '');
  const isUrl = typeof named === 'string' && URL.canParse(named);
  if (isUrl && checkResourceAllowed({ requestedResource: server, configuredResource: named })) return named;
  throw refusal('The server’s metadata describes another resource than this address. Check the address.');
}

function providerOf(server: URL, discovery: Discovery, expectedIssuer: string | undefined): Provider {
  const { authorizationServer, issuer, outage, challengeScopes, resource } = discovery;
  if (outage) throw new SignInError('outage', `The server’s OAuth metadata could not be read. ${outage}`);
  if (!authorizationServer) throw refusal('The server publishes no OAuth metadata. Give it a static header instead.');
  const { document } = authorizationServer;
  const shown = shorten(issuer, 200);
  if (expectedIssuer !== undefined && !sameIssuer(issuer, expectedIssuer)) {
    throw refusal(`The server names ${shown} as its authorization server, not ${expectedIssuer}. No secret was sent.`);
  }
  if (!isSecure(issuer)) throw refusal(`The authorization server ${shown} does not use https.`);
  if (!sameIssuer(issuer, document.issuer)) throw refusal(`The metadata of ${shown} names another issuer.`);

  const endpoint = (name: string): string | undefined => {
    const address = document[`${name}_endpoint`];
    return typeof address === 'string' && isSecure(address) ? address : undefined;
  };
  const tokenEndpoint = endpoint('token');
  if (!tokenEndpoint) throw refusal(`${shown} names no token endpoint that uses https.`);
  return {
    origin: server.origin,
    resource: resourceOf(server, discovery),
    issuer: String(document.issuer),
    tokenEndpoint,
    authorizationEndpoint: endpoint('authorization'),
    registrationEndpoint: endpoint('registration'),
    revocationEndpoint: endpoint('revocation'),
    introspectionEndpoint: endpoint('introspection'),
    authMethods: stringsIn(document.token_endpoint_auth_methods_supported),
    sendsIssuer: document.authorization_response_iss_parameter_supported === true,
    hasPkce: stringsIn(document.code_challenge_methods_supported).includes('S256'),
    hasOfflineAccess: stringsIn(document.scopes_supported).includes('offline_access'),
    scopes: challengeScopes.length > 0 ? challengeScopes : stringsIn(resource?.document.scopes_supported),
  };
}

/**
 * Finds where to sign in for an MCP server, and refuses metadata that would be unsafe to act on. With a registered
 * client, pass the `issuer` that it is registered at, so that the server cannot send its secret elsewhere.
 */
export async function findProvider(serverUrl: string | URL, options: OAuthOptions, issuer?: string): Promise<Provider> {
  if (!isSecure(String(serverUrl))) throw refusal('Tokens are sent only over https. Use the server’s https address.');
  const server = new URL(serverUrl);
  const discovery = await withHttp(options, async (fetch) =>
    discover(server, await challengeOf(server, fetch), fetch, issuer),
  );
  return providerOf(server, discovery, issuer);
}
