import type { AccessContext } from '@/lib/audit/collect/access-context';
import { collect } from '@/lib/audit/collect/collect';
import type { Grant } from '@/lib/audit/collect/oauth/grant';
import type { OAuthOptions } from '@/lib/audit/collect/oauth/http';
import { isSignInError } from '@/lib/audit/collect/oauth/oauth-error';
import { bearer, currentGrant } from '@/lib/audit/collect/oauth/renew';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Source } from '@/lib/audit/model/launch';
import type { AuditSubject, Collection } from '@/lib/audit/model/snapshot';
import { db, type Connection } from '@/lib/platform/db';
import { addressOf, OAUTH_TIMEOUT_MS } from './address';
import { grantStore } from './grant-store';
import type { Purpose } from './schemas';

const USED_BY_AUDITS: Purpose[] = ['audit', 'test-identity'];

export interface SignedIn extends Pick<AccessContext, 'grantedScopes' | 'knownClient'> {
  /** With the sign-in's token among its headers. Its settings are as they were, so no snapshot shows the token. */
  subject: AuditSubject;
  collection: Collection;
}

export async function connectionsAt(serverId: string, source: Source): Promise<Connection[]> {
  const origin = addressOf(source)?.origin;
  if (!origin) return [];
  const where = { serverId, origin, userId: null, purpose: { in: USED_BY_AUDITS } };
  return db().connection.findMany({ where, orderBy: { name: 'asc' } });
}

export function oauthOptionsOf({ allowedRanges, timeoutMs, surface }: CollectOptions): OAuthOptions {
  return { allowedRanges, surface, timeoutMs: Math.min(timeoutMs, OAUTH_TIMEOUT_MS) };
}

/** Lists a server with the audit's own sign-in, if it has one. A token that is turned away is replaced once. */
export async function collectSignedIn(
  subject: AuditSubject,
  connections: Connection[],
  options: CollectOptions,
): Promise<SignedIn> {
  const own = connections.find(({ purpose }) => purpose === 'audit');
  if (!own) return { subject, collection: await collect(subject, options) };

  async function collectWith({ token, scopes, provider, client, redirectUri }: Grant): Promise<SignedIn> {
    const others = Object.entries(subject.credentials.headers).filter(([name]) => !/^authorization$/i.test(name));
    const headers = { ...Object.fromEntries(others), ...bearer(token.value) };
    const signedIn = { ...subject, credentials: { ...subject.credentials, headers } };
    const knownClient = redirectUri ? { issuer: provider.issuer, id: client.id, redirectUri } : undefined;
    return { subject: signedIn, collection: await collect(signedIn, options), grantedScopes: scopes, knownClient };
  }

  const [store, oauth] = [grantStore(own.id), oauthOptionsOf(options)];
  try {
    const grant = await currentGrant(store, oauth);
    const first = await collectWith(grant);
    if (first.collection.failure?.code !== 'needs-credentials') return first;
    return await collectWith(await currentGrant(store, oauth, grant.token.value));
  } catch (error) {
    if (!isSignInError(error)) throw error;
    const code = error.fault === 'outage' ? 'unreachable' : 'needs-credentials';
    return { subject, collection: { snapshot: null, failure: { code, message: error.message } } };
  }
}
