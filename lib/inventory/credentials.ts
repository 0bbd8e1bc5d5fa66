import { createHmac } from 'node:crypto';
import {
  SECRET_PLACEHOLDER,
  type Credentials,
  type ExposedSecret,
  type Settings,
  type Source,
} from '@/lib/audit/model/launch';
import { lastingSecret } from '@/lib/keys/lasting-secrets';
import { now } from '@/lib/platform/clock';
import { Prisma, type Credential, type Tx } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { storable } from '@/lib/platform/fields';

export type Location = keyof Credentials;

export interface Slot {
  location: Location;
  name: string;
}

interface Holder {
  id: string;
  serverId: string;
}

const LOCATION_OF_EXPOSURE = { env: 'env', header: 'headers', argument: 'inline', url: 'inline' } as const;
const EXPOSURE_OF_LOCATION = { env: 'env', headers: 'header', inline: 'url' } as const;

/** Who may be given a credential: a hosted server's origin, or one package, image or command in the sandbox. */
export function originOf(source: Source): string {
  switch (source.type) {
    case 'remote':
    case 'a2a':
      return new URL(source.url.replace(SECRET_PLACEHOLDER, 'x')).origin;
    case 'npm':
    case 'pypi':
      return `${source.type}:${source.name}`;
    case 'oci':
      return `oci:${source.image.replace(/@.*$/, '').replace(/:[^/]*$/, '')}`;
    case 'command':
      return `command:${source.command}`;
    case 'git':
      return `git:${source.url.replace(/\/\/[^/]*@/, '//')}`;
    case 'folder':
      return `folder:${source.path}`;
    case 'catalogue':
      return 'catalogue';
  }
}

/** Every name that the settings need a value for. */
export function slotsOf(settings: Settings): Slot[] {
  const inline = new Set(
    [...JSON.stringify(settings.source).matchAll(SECRET_PLACEHOLDER)].map((match) => match[1] ?? ''),
  );
  return [
    ...settings.headerNames.map((name) => ({ location: 'headers' as const, name })),
    ...settings.envNames.map((name) => ({ location: 'env' as const, name })),
    ...[...inline].map((name) => ({ location: 'inline' as const, name })),
  ];
}

/** The origin is sealed in with the value, so editing the row cannot send it elsewhere. */
export function credentialContext(
  holder: Pick<Holder, 'serverId'>,
  { location, name, origin }: Pick<Credential, 'location' | 'name' | 'origin'>,
): string {
  return JSON.stringify(['credential', holder.serverId, location, name, origin]);
}

function valueOf(holder: Holder, row: Credential): string {
  return decrypt(row.ciphertext, credentialContext(holder, row)).toString();
}

/** Remembers an exposed value by its keyed hash, because typing it in again later does not make it secret. */
async function exposureOf(
  tx: Tx,
  serverId: string,
  { location, name }: Slot,
  value: string,
  seen: ExposedSecret | undefined,
): Promise<ExposedSecret | null> {
  const mark = createHmac('sha256', await lastingSecret(tx, 'exposed-values'))
    .update(value)
    .digest('base64');
  const known = (await tx.server.count({ where: { id: serverId, exposedValues: { has: mark } } })) > 0;
  if (seen && !known) await tx.server.update({ where: { id: serverId }, data: { exposedValues: { push: mark } } });
  if (seen) return { ...seen, name };
  return known ? { location: EXPOSURE_OF_LOCATION[location], name, kind: 'secret that was exposed earlier' } : null;
}

export async function storeCredential(
  tx: Tx,
  holder: Holder,
  source: Source,
  slot: Slot,
  value: string,
  exposure?: ExposedSecret,
): Promise<void> {
  const key = { revisionId: holder.id, location: slot.location, name: storable(slot.name) };
  const where = { revisionId_location_name: key };
  const origin = storable(originOf(source));
  const data = {
    origin,
    ciphertext: encrypt(value, credentialContext(holder, { ...key, origin })),
    exposure: (await exposureOf(tx, holder.serverId, key, value, exposure)) ?? Prisma.DbNull,
    updatedAt: now(),
  };
  await tx.credential.upsert({ where, create: { ...key, ...data }, update: data });
}

export async function storeCredentials(
  tx: Tx,
  holder: Holder,
  settings: Settings,
  values: Credentials,
  exposed: ExposedSecret[],
): Promise<void> {
  for (const slot of slotsOf(settings)) {
    const given = values[slot.location];
    const value = Object.hasOwn(given, slot.name) ? given[slot.name] : undefined;
    const exposure = exposed.find(
      (one) => LOCATION_OF_EXPOSURE[one.location] === slot.location && one.name === slot.name,
    );
    if (value) await storeCredential(tx, holder, settings.source, slot, value, exposure);
  }
}

/** Forgets values whose name is gone, or that were entered for another origin. */
export async function dropStrayCredentials(tx: Tx, revisionId: string, settings: Settings): Promise<void> {
  const kept = slotsOf(settings).map(({ location, name }) => ({ location, name: storable(name) }));
  const origin = storable(originOf(settings.source));
  await tx.credential.deleteMany({ where: { revisionId, NOT: kept.map((slot) => ({ ...slot, origin })) } });
}

export async function openCredentials(
  tx: Tx,
  holder: Holder,
  source: Source,
): Promise<{ credentials: Credentials; exposedSecrets: ExposedSecret[] }> {
  const rows = await tx.credential.findMany({
    where: { revisionId: holder.id, origin: storable(originOf(source)) },
    orderBy: [{ location: 'asc' }, { name: 'asc' }],
  });
  const at = (location: Location): Record<string, string> =>
    Object.fromEntries(rows.filter((row) => row.location === location).map((row) => [row.name, valueOf(holder, row)]));
  return {
    credentials: { env: at('env'), headers: at('headers'), inline: at('inline') },
    exposedSecrets: rows.flatMap((row) => (row.exposure as ExposedSecret | null) ?? []),
  };
}
