import { createHmac } from 'node:crypto';
import { lastingSecret } from '@/lib/keys/lasting-secrets';
import { db } from '@/lib/platform/db';
import { canonicalJson } from '@/lib/platform/hash';

let hashKey: string | undefined;

/** Comes before `hashPayload`, which is on every call's path and so cannot wait for the database. */
export async function loadHashKey(): Promise<void> {
  hashKey = await lastingSecret(db(), 'held-payload');
}

/** Keyed, because it outlives the payload, and a short payload could be guessed from a plain hash. */
export function hashPayload(params: unknown): string {
  if (!hashKey) throw new Error('hashPayload was called before loadHashKey.');
  return `hmac-sha256:${createHmac('sha256', hashKey).update(canonicalJson(params)).digest('hex')}`;
}
