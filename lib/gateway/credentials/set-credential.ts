import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import type { Grant } from '@/lib/audit/collect/oauth/grant';
import type { Credentials, Settings } from '@/lib/audit/model/launch';
import { addressOfRevision } from '@/lib/connections/address';
import { grantForClient } from '@/lib/connections/connect';
import { deleteConnection, revokeConnection } from '@/lib/connections/connection-rows';
import type { StaticValues } from '@/lib/connections/sealed';
import { requireHeaderValue } from '@/lib/inventory/check-settings';
import { loadServer, lockServer, requireActive, settingsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { db, type Tx } from '@/lib/platform/db';
import { AppError, fieldError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { doWork } from '@/lib/trail/work';
import { TOKEN_PREFIX } from '../callers/mint-token';
import { fillableSlots, gatewayPlace, originFor } from './place';
import type { CredentialInput } from './schemas';
import { logAct, requireInAudience, storeGatewayCredential } from './store-credential';

export type Whose = 'own' | 'shared';

function refuse(message: string): never {
  throw fieldError('values', message);
}

/** A secret in the address must not choose another host, or another path on it. */
function leadsElsewhere({ source }: Settings, name: string, value: string): boolean {
  const [, host = '', path = ''] =
    ('url' in source && /^\w+:\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/.exec(source.url)) || [];
  const placeholder = `{secret:${name}}`;
  return host.includes(placeholder) || (path.includes(placeholder) && /[/\\?]|%(2f|5c)|^(\.|%2e)+$/i.test(value));
}

function checkedValues(settings: Settings, { values }: Extract<CredentialInput, { method: 'values' }>): Credentials {
  const slots = fillableSlots(settings);
  for (const { location, name, value } of values) {
    if (!slots.some((slot) => slot.location === location && slot.name === name)) {
      refuse(`The server’s settings do not name ${storable(name)}. Give values only for the names that they list.`);
    }
    if (value.includes(TOKEN_PREFIX))
      refuse('That is a gateway token, which never goes upstream. Give the server’s own.');
    if (location === 'headers') requireHeaderValue(value, 'values');
    if (location === 'inline' && leadsElsewhere(settings, name, value))
      refuse(`That value of ${name} would change the server’s address. Give the secret alone.`);
  }
  const at = (location: keyof Credentials): Record<string, string> =>
    Object.fromEntries(values.filter((one) => one.location === location).map(({ name, value }) => [name, value]));
  return { env: at('env'), headers: at('headers'), inline: at('inline') };
}

export function requireHosted(server: LoadedServer): URL {
  const address = addressOfRevision(server.live);
  if (address) return address;
  throw new AppError('conflict', `${server.name} is not hosted, so there is nowhere to sign in. Enter values instead.`);
}

async function secretFor(server: LoadedServer, input: CredentialInput): Promise<Grant | StaticValues> {
  if (input.method === 'values') return { values: checkedValues(settingsOf(server.live), input) };
  return grantForClient(requireHosted(server), input);
}

const permissionFor = (whose: Whose) => (whose === 'own' ? 'account:manage' : 'callers:manage');

export async function setGatewayCredential(
  actor: Actor,
  serverId: string,
  whose: Whose,
  input: CredentialInput,
): Promise<void> {
  authorize(actor, permissionFor(whose));
  const check = async (tx: Tx, server: LoadedServer): Promise<void> =>
    whose === 'own' ? requireInAudience(tx, actor, server) : requireActive(server);
  const seen = await loadServer(db(), serverId);
  await check(db(), seen);
  const place = gatewayPlace(serverId, originFor(settingsOf(seen.live)), whose === 'own' ? actor.id : null);
  const secret = await secretFor(seen, input);
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    await check(work.tx, server);
    const clientId = input.method === 'values' ? undefined : input.client.id;
    await storeGatewayCredential(work, actor, server, { place, secret, clientId });
  });
}

/** Forgets it, then asks its authorization server, if it has one, to end it too. */
export async function removeGatewayCredential(actor: Actor, serverId: string, whose: Whose): Promise<void> {
  authorize(actor, permissionFor(whose));
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    const place = gatewayPlace(serverId, originFor(settingsOf(server.live)), whose === 'own' ? actor.id : null);
    const row = await deleteConnection(work, place, 'credential');
    work.afterCommit(() => logAct(actor, row, { kind: 'consent', outcome: 'ok', method: 'withdrawal' }));
    work.afterCommit(() => revokeConnection(row));
  });
}
