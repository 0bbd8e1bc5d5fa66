import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { findProvider } from '@/lib/audit/collect/oauth/find-provider';
import type { Grant } from '@/lib/audit/collect/oauth/grant';
import { signInAsClient } from '@/lib/audit/collect/oauth/sign-in';
import { requireHeaderValue } from '@/lib/inventory/check-settings';
import { loadServer, lockServer, revisionOf } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { isAudited } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';
import { doWork } from '@/lib/trail/work';
import { addressOfRevision, requireAddress, withProvider } from './address';
import { deleteConnection, revokeConnection } from './connection-rows';
import type { connectionInputSchema, disconnectionInputSchema } from './schemas';
import type { Secret } from './sealed';
import { placeOf, probeAfresh, revisionsAt, storeConnection } from './store-connection';

type Input = z.output<typeof connectionInputSchema>;

/** Tries client credentials at the authorization server that they are for. */
export function grantForClient(
  address: URL,
  { client: { issuer, ...client }, scopes }: Extract<Input, { method: 'client-credentials' }>,
): Promise<Grant> {
  return withProvider(async (options) =>
    signInAsClient({ provider: await findProvider(address, options, issuer), client, scopes }, options),
  );
}

async function secretFor(address: URL, input: Input): Promise<Secret> {
  if (input.method !== 'headers') return grantForClient(address, input);
  const { headers, badTokens } = input;
  const values = [headers, ...Object.values(badTokens)].flatMap((some) => Object.values(some));
  values.forEach((value) => requireHeaderValue(value, 'headers'));
  return { headers, badTokens };
}

/** Connects without a browser. Client credentials are tried before they are stored. */
export async function connect(target: Target, input: Input): Promise<void> {
  const address = requireAddress(await loadServer(db(), target.id), target, 'servers:edit');
  const secret = await secretFor(address, input);
  await doWork(target.actor, async (work) => {
    const server = await lockServer(work.tx, target.id);
    requireAddress(server, target, 'servers:edit');
    const clientId = input.method === 'headers' ? undefined : input.client.id;
    await storeConnection(work, server, { origin: address.origin, identity: input.identity, clientId, secret });
  });
}

/** Forgets a connection, then asks its authorization server to end it too. */
export async function disconnect(target: Target, input: z.output<typeof disconnectionInputSchema>): Promise<void> {
  await doWork(target.actor, async (work) => {
    const server = await lockServer(work.tx, target.id);
    authorize(target.actor, 'servers:edit', server);
    const origin = addressOfRevision(revisionOf(server, target.revision))?.origin ?? '';
    const row = await deleteConnection(work, placeOf(server.id, origin, input.identity), 'connection');
    if (isAudited(server.stage)) await probeAfresh(work, revisionsAt(server, origin));
    work.afterCommit(() => revokeConnection(row));
  });
}
