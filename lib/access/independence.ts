import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { readSettings } from '@/lib/settings/read-settings';
import { refusal, type Actor, type Permission } from './permissions';

interface Owned {
  ownerId: string | null;
  ownerHistory: string[];
}

/** Why the actor is not independent of the server or request, or null when they are. */
export function conflictOfInterest(actor: Actor, server: Owned, requestedById?: string | null): string | null {
  if (server.ownerHistory.includes(actor.id)) return 'You own or owned this server';
  return requestedById === actor.id ? 'This is your own request' : null;
}

/** Why the actor may not judge this server: no permission, or a conflict that team-of-one mode does not waive. */
export async function judgeRefusal(
  tx: Tx,
  actor: Actor,
  permission: Permission,
  server: Owned,
  requestedById?: string | null,
): Promise<string | null> {
  const refused = refusal(actor, permission, server);
  if (refused) return refused;
  const conflict = conflictOfInterest(actor, server, requestedById);
  return conflict && conflictRefusal(tx, conflict);
}

async function conflictRefusal(tx: Tx, conflict: string): Promise<string | null> {
  if ((await readSettings(tx)).teamOfOne) return null;
  return `${conflict}, so another reviewer must decide. An admin who works alone can turn on team-of-one mode in Settings.`;
}

/** For a conflict of interest that the caller has found. */
export async function refuseUnlessAlone(tx: Tx, conflict: string): Promise<void> {
  const reason = await conflictRefusal(tx, conflict);
  if (reason) throw new AppError('forbidden', reason);
}

export async function authorizeJudge(...args: Parameters<typeof judgeRefusal>): Promise<void> {
  const reason = await judgeRefusal(...args);
  if (reason) throw new AppError('forbidden', reason);
}
