import type { Grant } from '@/lib/audit/collect/oauth/grant';
import type { SuppliedTokens } from '@/lib/audit/collect/oauth/test-identity';
import type { Credentials } from '@/lib/audit/model/launch';
import type { Connection } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';

export interface StaticHeaders {
  headers: Record<string, string>;
  badTokens: SuppliedTokens;
}
export interface StaticValues {
  values: Credentials;
}
export type Secret = Grant | StaticHeaders | StaticValues;

/** Those of lib/gateway/credentials, which no audit opens. */
export const GATEWAY_PURPOSES = { user: 'gateway-user', shared: 'gateway-shared' } as const;

export type Place = Pick<Connection, 'serverId' | 'purpose' | 'userId' | 'name' | 'origin'>;

/** Sealed in with the secret, so editing the row cannot lend it to another purpose, person or origin. */
export function connectionContext({ serverId, purpose, userId, name, origin }: Place): string {
  return JSON.stringify(['connection', serverId, purpose, userId, name, origin]);
}

export function seal(place: Place, secret: Secret): Uint8Array<ArrayBuffer> {
  return encrypt(JSON.stringify(secret), connectionContext(place));
}

export function unseal<Kind extends Secret>(connection: Connection): Kind {
  return JSON.parse(decrypt(connection.ciphertext, connectionContext(connection)).toString());
}

/** How events name a connection. */
export function aboutOf({ purpose, name, origin }: Place): {
  identity: string | null;
  origin: string;
  gateway?: 'user' | 'shared';
} {
  const gateway = (['user', 'shared'] as const).find((kind) => GATEWAY_PURPOSES[kind] === purpose);
  return { identity: purpose === 'test-identity' ? name : null, origin, ...(gateway && { gateway }) };
}
