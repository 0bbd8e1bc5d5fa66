import type { Grant } from '@/lib/audit/collect/oauth/grant';
import type { Actor } from '@/lib/access/permissions';
import { logEvent } from '@/lib/calls/writer';
import { replaceConnection } from '@/lib/connections/connection-rows';
import type { Place, StaticValues } from '@/lib/connections/sealed';
import { requireActive, settingsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { db, type Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import type { Work } from '@/lib/trail/work';
import { audienceOf, isInAudience } from '../callers/audience';
import { scopeText, type CredentialEvent } from './credential-event';
import { originFor } from './place';

export async function isPersonInAudience(tx: Tx, id: string, server: LoadedServer): Promise<boolean> {
  if (!server.approval) return false;
  const { groups } = await tx.user.findUniqueOrThrow({ where: { id }, select: { groups: true } });
  return isInAudience(
    { kind: 'person', id, groups, synthetic: false, passes: [] },
    audienceOf(server, server.approval),
  );
}

export async function requireInAudience(tx: Tx, actor: Actor, server: LoadedServer): Promise<void> {
  requireActive(server);
  if (await isPersonInAudience(tx, actor.id, server)) return;
  throw new AppError('conflict', `You are not in the audience of ${server.name}. Ask its owner for a re-approval.`);
}

/** Logs what a person did about a credential. */
export async function logAct(
  actor: Actor,
  { serverId, userId }: Pick<Place, 'serverId' | 'userId'>,
  event: Pick<CredentialEvent, 'kind' | 'outcome' | 'scope' | 'errorClass' | 'method'>,
): Promise<void> {
  const { tenant } = await db().user.findUniqueOrThrow({ where: { id: actor.id }, select: { tenant: true } });
  logEvent({ ...event, serverId, actor: actor.email, tenant, credential: userId ? 'user' : 'shared' });
}

/** Replaces what was in that place. Hold the server's lock. */
export async function storeGatewayCredential(
  work: Work,
  actor: Actor,
  server: LoadedServer,
  { place, secret, clientId }: { place: Place; secret: Grant | StaticValues; clientId?: string },
): Promise<void> {
  if (place.origin !== originFor(settingsOf(server.live))) {
    throw new AppError('conflict', 'The server’s address changed meanwhile. Try again.');
  }
  const { method, scopes, rescoped } = await replaceConnection(work, place, secret, { clientId });
  work.afterCommit(async () => {
    const event = { outcome: 'ok', scope: scopeText(scopes), method } as const;
    if ('flow' in secret) await logAct(actor, place, { ...event, kind: 'sign-in' });
    await logAct(actor, place, { ...event, kind: 'consent' });
    if (rescoped) await logAct(actor, place, { ...event, kind: 'scope-change' });
  });
}
