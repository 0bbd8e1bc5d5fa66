import { createHmac } from 'node:crypto';
import { lastingSecret } from '@/lib/keys/lasting-secrets';
import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { canonicalJson } from '@/lib/platform/hash';
import { underHold } from '@/lib/retention/held';
import type { HeldContent } from './schemas';

const KEEP_RECORD = 30 * DAY;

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

export const heldContext = (heldCallId: string): string => `held-call:${heldCallId}`;

export function sealContent(heldCallId: string, content: HeldContent): Uint8Array<ArrayBuffer> {
  return encrypt(JSON.stringify(content), heldContext(heldCallId));
}

export function openContent(heldCallId: string, ciphertext: Uint8Array): HeldContent {
  return JSON.parse(decrypt(ciphertext, heldContext(heldCallId)).toString());
}

export async function eraseHeldPayloads(): Promise<void> {
  const isOver = [{ status: { in: ['used', 'declined'] } }, { expiresAt: { lte: now() } }];
  await db().heldPayload.deleteMany({ where: { heldCall: { OR: isOver } } });
  const { everything, serverIds } = await underHold();
  if (everything) return;
  await db().heldCall.deleteMany({
    where: { serverId: { notIn: serverIds }, expiresAt: { lt: after(now(), -KEEP_RECORD) } },
  });
}
