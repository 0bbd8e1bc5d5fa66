import type { Who } from '@/lib/audit/collect/oauth/test-identity';
import { revisionsOf, type LoadedServer } from '@/lib/inventory/load-server';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { auditAfresh } from '@/lib/runs/queue-run';
import type { Work } from '@/lib/trail/work';
import { addressOfRevision } from './address';
import { replaceConnection } from './connection-rows';
import { MAX_IDENTITIES, type Purpose } from './schemas';
import type { Secret } from './sealed';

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
  await replaceConnection(work, place, secret, { ...identity, clientId });
  await probeAfresh(work, revisions);
}
