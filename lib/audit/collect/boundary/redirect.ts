import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import type { Boundary } from '@/lib/audit/model/boundary';
import { textOf } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { DAY } from '@/lib/platform/clock';
import type { AccessContext } from '../access-context';
import { jsonCache } from '../json-cache';
import { type Discovery, sameIssuer } from '../oauth/discover';
import { findProvider } from '../oauth/find-provider';
import { isLoopback, isSecure } from '../oauth/http';
import { isOutageStatus, isSignInError } from '../oauth/oauth-error';
import { registerClient } from '../oauth/sign-in';
import { discard, ProbesStopped, type Wire } from './wire';

interface Client {
  id: string;
  redirectUri: string;
}

/** A reserved name, which nobody can own. */
const PROBE_REDIRECT = 'https://gatehouse.example.test/callback';
const REGISTRATION_LIFE_MS = 90 * DAY;
/** Ways to be sent straight back, with nobody signing in: OpenID's silent request, and a request that must fail. */
const STYLES = [{ response_type: 'code', prompt: 'none' }, { response_type: 'gatehouse_probe' }];

/** Only the client's id is kept. It is registered again after a time, because servers drop unused clients. */
async function registeredClient(endpoint: URL, issuer: string, { options }: AccessContext): Promise<Client> {
  const cache = jsonCache(path.join(options.cacheDir, 'probe-clients'), z.string());
  let id = await cache.read(issuer, REGISTRATION_LIFE_MS);
  if (!id) {
    ({ id } = await registerClient(await findProvider(endpoint, options, issuer), PROBE_REDIRECT, options));
    await cache.write(issuer, id);
  }
  return { id, redirectUri: PROBE_REDIRECT };
}

/** Addresses that pass a check of only how the registered one begins. On loopback, only the host matters. */
function lookalikesOf(registered: string): { differs: 'host' | 'path'; redirectUri: string }[] {
  const [host, longer] = [new URL(registered), new URL(registered)];
  host.hostname = `${host.hostname.replace(/[^\w.-]/g, '')}.probe.example.test`;
  longer.pathname = `${longer.pathname.replace(/\/$/, '')}/gatehouse-probe`;
  const onHost = { differs: 'host', redirectUri: host.href } as const;
  return isLoopback(longer) ? [onHost] : [onHost, { differs: 'path', redirectUri: longer.href }];
}

async function tryLookalikes(wire: Wire, page: URL, client: Client, resource: string): Promise<Boundary['redirect']> {
  const authorize = async (redirectUri: string, style: object) => {
    const url = new URL(page);
    const pkce = { code_challenge: randomBytes(32).toString('base64url'), code_challenge_method: 'S256' };
    const query = { ...style, ...pkce, client_id: client.id, redirect_uri: redirectUri, resource, state: 'gatehouse' };
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const response = await wire.send(url);
    await discard(response);
    const { status, headers } = response;
    if (isOutageStatus(status)) throw new ProbesStopped(`The authorization server answered HTTP ${status}.`);
    // The answer may hold a code, so it is only compared.
    const accepted = headers.get('location')?.split(/[?#]/)[0] === redirectUri.split('?')[0];
    const shown = shorten(page.origin + page.pathname, 300);
    return { accepted, exchange: { method: 'GET', url: shown, rpc: null, headers: [], status } };
  };

  for (const style of STYLES) {
    const control = await authorize(client.redirectUri, style);
    if (control.exchange.status >= 400) continue;
    const trials = [];
    for (const lookalike of lookalikesOf(client.redirectUri)) {
      const trial = { ...lookalike, ...(await authorize(lookalike.redirectUri, style)) };
      if (trial.accepted) return trial;
      trials.push(trial);
    }
    // A sign-in page for every address proves nothing: the address may be checked afterwards.
    const last = trials.at(-1);
    if (last && (control.accepted || trials.every(({ exchange }) => exchange.status >= 400))) return last;
  }
  return { notApplicable: 'Its authorization server does not show which addresses it accepts before a sign-in.' };
}

/** Asks the authorization server to send a browser to an address that was never registered. Never goes there. */
export async function probeRedirect(
  wire: Wire,
  endpoint: URL,
  { issuer, resource, authorizationServer }: Discovery,
  context: AccessContext,
): Promise<Boundary['redirect']> {
  const page = textOf(authorizationServer?.document, 'authorization_endpoint');
  if (!page || !isSecure(page)) return { notApplicable: 'Its authorization server has no https sign-in page.' };
  const { knownClient, setup } = context;
  const known = knownClient && sameIssuer(knownClient.issuer, issuer) ? knownClient : null;
  if (!known && !setup.optIns.includes('register-client')) {
    return { notApplicable: 'This needs a client: connect to the server, or opt in to register-client.' };
  }
  try {
    const client = known ?? (await registeredClient(endpoint, issuer, context));
    return await tryLookalikes(wire, new URL(page), client, textOf(resource?.document, 'resource') ?? endpoint.href);
  } catch (error) {
    if (!isSignInError(error)) throw error;
    return error.fault === 'outage' ? { skipped: error.message } : { notApplicable: error.message };
  }
}
