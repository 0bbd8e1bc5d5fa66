import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { beginAttempt, type GatewaySignIn } from '@/lib/connections/browser-sign-in';
import { loadServer } from '@/lib/inventory/load-server';
import { db } from '@/lib/platform/db';
import { gatewayPlace } from './place';
import type { ownSignInInputSchema } from './schemas';
import { requireHosted } from './set-credential';
import { logAct, requireInAudience, storeGatewayCredential } from './store-credential';

/** Begins a person's own sign-in to a server, whose tokens the gateway then uses for their calls alone. */
export async function beginOwnSignIn(
  actor: Actor,
  serverId: string,
  input: z.output<typeof ownSignInInputSchema>,
): Promise<{ url: string }> {
  authorize(actor, 'account:manage');
  const server = await loadServer(db(), serverId);
  await requireInAudience(db(), actor, server);
  return beginAttempt(actor, server, requireHosted(server), input, { revision: 'live', gateway: 'user' });
}

export const ownSignIn: GatewaySignIn = {
  async store(work, actor, server, { origin, ...given }) {
    await requireInAudience(work.tx, actor, server);
    await storeGatewayCredential(work, actor, server, { ...given, place: gatewayPlace(server.id, origin, actor.id) });
  },
  refused: (actor, serverId) =>
    logAct(actor, { serverId, userId: actor.id }, { kind: 'sign-in', outcome: 'error', errorClass: 'not-granted' }),
};
