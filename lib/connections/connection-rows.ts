// Audits' sign-ins and the gateway's credentials are rows of one table, and are written alike. Hold the server's lock.
import type { Grant } from '@/lib/audit/collect/oauth/grant';
import { revokeGrant } from '@/lib/audit/collect/oauth/renew';
import { now } from '@/lib/platform/clock';
import type { Connection } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import type { Work } from '@/lib/trail/work';
import { withProvider } from './address';
import { scopesOf } from './grant-store';
import { aboutOf, seal, unseal, type Place, type Secret } from './sealed';

/** Replaces what was in that place. `rescoped` says whether that had other scopes. */
export async function replaceConnection(
  { tx, author, record }: Work,
  place: Place,
  secret: Secret,
  details: { clientId?: string; role?: string; tenant?: string },
): Promise<{ method: string; scopes: string[]; rescoped: boolean }> {
  const grant = 'flow' in secret ? secret : null;
  const method = grant?.flow ?? ('headers' in secret ? 'headers' : 'values');
  const scopes = grant ? scopesOf(grant) : [];
  const facts = { method, issuer: grant && storable(grant.provider.issuer), scopes };
  const earlier = await tx.connection.findFirst({ where: place, select: { scopes: true } });
  await tx.connection.deleteMany({ where: place });
  const made = { ciphertext: seal(place, secret), connectedByName: author.name, connectedAt: now() };
  await tx.connection.create({ data: { ...details, ...place, ...facts, ...made }, select: { id: true } });

  const about = aboutOf(place);
  const rescoped = earlier !== null && earlier.scopes.join(' ') !== scopes.join(' ');
  record('connection.made', place.serverId, { ...about, ...facts });
  if (rescoped)
    record('connection.scopes-changed', place.serverId, { ...about, before: earlier.scopes, after: scopes });
  return { method, scopes, rescoped };
}

/** `noun` is what the error calls it, if there is none. */
export async function deleteConnection({ tx, record }: Work, place: Place, noun: string): Promise<Connection> {
  const { id } = found(await tx.connection.findFirst({ where: place, select: { id: true } }), noun);
  // Deleting waits for a renewal under way, and so gives the latest refresh token.
  const row = await tx.connection.delete({ where: { id } });
  record('connection.removed', place.serverId, { ...aboutOf(row), cause: 'disconnected' });
  return row;
}

/** Asks a deleted connection's authorization server, if it has one, to end it too. */
export async function revokeConnection(row: Connection): Promise<void> {
  if (row.method === 'headers' || row.method === 'values') return;
  await withProvider((options) => revokeGrant(unseal<Grant>(row), options));
}
