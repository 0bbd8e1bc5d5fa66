import type { Grant } from '@/lib/audit/collect/oauth/grant';
import { isSignInError } from '@/lib/audit/collect/oauth/oauth-error';
import { bearer } from '@/lib/audit/collect/oauth/renew';
import type { Credentials, Settings } from '@/lib/audit/model/launch';
import { scopesOf } from '@/lib/connections/grant-store';
import { unseal, type StaticValues } from '@/lib/connections/sealed';
import { slotsOf } from '@/lib/inventory/credentials';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { isInAudience, type Audience } from '../callers/audience';
import type { Caller } from '../callers/caller';
import type { Denial } from '../controls';
import { freshCache } from '../fresh-cache';
import { scopeText } from './credential-event';
import { gatewayPlace, originFor } from './place';
import { hasExpired, isDue, renewGrant } from './renew';

/** After a renewal that did not help, so that calls do not turn into a flood at the authorization server. */
const RENEWAL_PAUSE_MS = 10_000;

export interface UpstreamCredentials {
  /** For the call log, as is `scope`. */
  kind: 'user' | 'shared' | 'none';
  scope: string | null;
  /** Changes when the credential is replaced, but not when its token is renewed. Key upstream connections by it. */
  id: string;
  credentials: Credentials;
}

export interface CredentialRoute {
  audience: Audience;
  /** Those of the approved snapshot. */
  settings: Settings;
}

export interface CredentialOptions {
  /** What the upstream has just answered 401 to. Its token is replaced if it can be. */
  refused?: UpstreamCredentials;
  /** Ties a renewal's event to the call that caused it. */
  traceId?: string | null;
  sessionId?: string | null;
}

interface Stored {
  id: string;
  kind: 'user' | 'shared';
  secret: Grant | StaticValues;
}

const NONE: UpstreamCredentials = {
  ...{ kind: 'none', scope: null, id: 'none' },
  credentials: { env: {}, headers: {}, inline: {} },
};

/** Of an audit's sign-in, only that there is one: it shows that the server wants a token. */
async function readStored(key: string): Promise<Stored | { signsIn: boolean }> {
  const [serverId, origin, userId] = JSON.parse(key) as [string, string, string | null];
  const OR = [gatewayPlace(serverId, origin, userId), gatewayPlace(serverId, origin, null)];
  const rows = await db().connection.findMany({ where: { OR } });
  const row = rows.find((one) => one.userId !== null) ?? rows[0];
  if (row) return { id: row.id, kind: row.userId ? 'user' : 'shared', secret: unseal<Grant | StaticValues>(row) };
  return { signsIn: (await db().connection.count({ where: { serverId, origin, purpose: 'audit' } })) > 0 };
}

const stored = freshCache(readStored);
const renewals = new Map<string, { grant: Promise<Grant>; reuseUntil: number }>();

/** One at a time for each connection. A failure, or an answer to a refusal, stands for a while. */
function renewOnce(id: string, renew: () => Promise<Grant>, afterRefusal: boolean): Promise<Grant> {
  const time = now().getTime();
  for (const [other, { reuseUntil }] of renewals) if (reuseUntil <= time) renewals.delete(other);
  const earlier = renewals.get(id);
  if (earlier) return earlier.grant;

  const renewal = { grant: renew(), reuseUntil: Infinity };
  const settle = (pause: boolean): number => (renewal.reuseUntil = pause ? now().getTime() + RENEWAL_PAUSE_MS : 0);
  renewal.grant.then(
    (grant) => settle(afterRefusal || isDue(grant)),
    () => settle(true),
  );
  renewals.set(id, renewal);
  return renewal.grant;
}

function deny(message: string): { denial: Denial } {
  return { denial: { control: 'credential', message } };
}

function lapsed(kind: Stored['kind']): { denial: Denial } {
  return kind === 'user'
    ? deny('Your sign-in to this server has lapsed. Sign in again on its Gateway tab in Gatehouse.')
    : deny('This server’s shared credential has lapsed. Ask a reviewer to set it again on its Gateway tab.');
}

/**
 * The caller's own credential, or else the shared one, from memory. Never an audit's. Rejects when the database has
 * not confirmed it for 5 s.
 */
export async function upstreamCredentials(
  caller: Caller,
  { audience, settings }: CredentialRoute,
  { refused, traceId = null, sessionId = null }: CredentialOptions = {},
): Promise<UpstreamCredentials | { denial: Denial }> {
  if (!isInAudience(caller, audience)) return deny('This server’s credentials are for its approved audience only.');
  const { serverId } = audience;
  const key = JSON.stringify([serverId, originFor(settings), caller.kind === 'person' ? caller.id : null]);
  const found = await stored.get(key);
  if (!found || 'signsIn' in found) {
    if (!found?.signsIn && slotsOf(settings).length === 0) return NONE;
    return caller.kind === 'person'
      ? deny('This server needs a credential. Add yours on its Gateway tab in Gatehouse.')
      : deny('This server needs a credential. Ask a reviewer to set a shared one on its Gateway tab.');
  }

  const { id, kind, secret } = found;
  if ('values' in secret) return { id, kind, scope: null, credentials: secret.values };
  if (secret.lapsed) return lapsed(kind);

  let grant = secret;
  const { value } = grant.token;
  const turnedAway = refused?.credentials.headers.authorization === bearer(value).authorization;
  if (turnedAway || isDue(grant)) {
    const { actor, workload, tenant, synthetic } = caller;
    const about = { serverId, actor, workload, tenant, synthetic, traceId, sessionId, credential: kind };
    const renew = () => renewGrant(id, about, turnedAway ? value : undefined).finally(() => stored.forget(key));
    const renewal = renewOnce(id, renew, turnedAway);
    try {
      // A token that still works is used while the next is fetched.
      if (turnedAway || hasExpired(grant)) grant = await renewal;
    } catch (error) {
      if (!isSignInError(error)) throw error;
      if (error.fault === 'lapsed') return lapsed(kind);
      const message = 'The server’s authorization server did not renew the token. Try again shortly.';
      return { denial: { control: 'unavailable', message } };
    }
  }
  const credentials = { ...NONE.credentials, headers: bearer(grant.token.value) };
  return { id, kind, scope: scopeText(scopesOf(grant)), credentials };
}
