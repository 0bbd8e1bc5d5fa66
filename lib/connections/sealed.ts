import type { Grant } from '@/lib/audit/collect/oauth/grant';
import type { SuppliedTokens } from '@/lib/audit/collect/oauth/test-identity';
import type { Connection } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';

export interface StaticHeaders {
  headers: Record<string, string>;
  badTokens: SuppliedTokens;
}
export type Secret = Grant | StaticHeaders;

type Place = Pick<Connection, 'serverId' | 'purpose' | 'userId' | 'name' | 'origin'>;

/** Sealed in with the secret, so editing the row cannot lend it to another purpose, person or origin. */
function contextOf({ serverId, purpose, userId, name, origin }: Place): string {
  return JSON.stringify(['connection', serverId, purpose, userId, name, origin]);
}

export function seal(place: Place, secret: Secret): Uint8Array<ArrayBuffer> {
  return encrypt(JSON.stringify(secret), contextOf(place));
}

export function unseal<Kind extends Secret>(connection: Connection): Kind {
  return JSON.parse(decrypt(connection.ciphertext, contextOf(connection)).toString());
}

/** How events name a connection. */
export function aboutOf({ purpose, name, origin }: Place): { identity: string | null; origin: string } {
  return { identity: purpose === 'test-identity' ? name : null, origin };
}
