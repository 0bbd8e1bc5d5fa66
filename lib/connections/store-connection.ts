import type { Who } from '@/lib/audit/collect/oauth/test-identity';
import { revisionsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { auditAfresh } from '@/lib/runs/queue-run';
import type { Work } from '@/lib/trail/work';
import { addressOfRevision } from './address';
import { scopesOf } from './grant-store';
import { MAX_IDENTITIES, type Method, type Purpose } from './schemas';
import { aboutOf, seal, type Secret } from './sealed';

interface NewConnection {
  origin: string;
  identity: Who | undefined;
  /** Of a client that a person registered. */
  clientId?: string;
  secret: Secret;
}

export function placeOf(serverId: string, origin: string, identity: string | undefined) {
  const purpose: Purpose = identity === undefined ? 'audit' : 'test-identity';
  return { serverId, origin, purpose, userId: null, name: identity ?? '' };
}

/** What was seen under the old set-up no longer counts in decisions. */
export async function probeAfresh(work: Work, revisions: { id: string }[]): Promise<void> {
  for (const { id } of revisions) {
    await work.tx.revision.update({ where: { id }, data: { accessSummary: null }, select: { id: true } });
    await auditAfresh(work, id);
  }
}

/** They share its connections, because a refresh token that rotates cannot be copied. */
export function revisionsAt(server: LoadedServer, origin: string): { id: string }[] {
  return revisionsOf(server).filter((revision) => addressOfRevision(revision)?.origin === origin);
}

export async function requireRoomFor(tx: Tx, serverId: string, origin: string, identity?: Who): Promise<void> {
  if (!identity) return;
  const where = { ...placeOf(serverId, origin, identity.name), name: { not: identity.name } };
  if ((await tx.connection.count({ where })) < MAX_IDENTITIES) return;
  throw new AppError('conflict', `A server can have ${MAX_IDENTITIES} test identities. Remove one first.`);
}

/** Replaces the connection of the same name. Hold the server's lock. */
export async function storeConnection(work: Work, server: LoadedServer, given: NewConnection): Promise<void> {
  const { origin, identity, clientId, secret } = given;
  const revisions = revisionsAt(server, origin);
  if (revisions.length === 0) throw new AppError('conflict', 'The server’s address changed meanwhile. Connect again.');
  await requireRoomFor(work.tx, server.id, origin, identity);

  const place = placeOf(server.id, origin, identity?.name);
  const grant = 'flow' in secret ? secret : null;
  const method: Method = grant?.flow ?? 'headers';
  const facts = { method, issuer: grant && storable(grant.provider.issuer), scopes: grant ? scopesOf(grant) : [] };
  const earlier = await work.tx.connection.findFirst({ where: place, select: { scopes: true } });
  await work.tx.connection.deleteMany({ where: place });
  await work.tx.connection.create({
    data: {
      ...{ ...identity, ...place, ...facts, clientId },
      ciphertext: seal(place, secret),
      connectedByName: work.author.name,
      connectedAt: now(),
    },
  });
  await probeAfresh(work, revisions);
  work.record('connection.made', server.id, { ...aboutOf(place), ...facts });
  if (earlier && earlier.scopes.join(' ') !== facts.scopes.join(' ')) {
    const change = { before: earlier.scopes, after: facts.scopes };
    work.record('connection.scopes-changed', server.id, { ...aboutOf(place), ...change });
  }
}
