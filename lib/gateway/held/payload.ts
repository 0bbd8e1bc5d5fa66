import { createHmac } from 'node:crypto';
import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { decrypt, derivedSecret, encrypt } from '@/lib/platform/encryption';
import { canonicalJson } from '@/lib/platform/hash';
import { underHold } from '@/lib/retention/held';
import type { HeldContent } from './schemas';

const KEEP_RECORD = 30 * DAY;

let hashKey: string | undefined;

/** Keyed, because it outlives the payload, and a short payload could be guessed from a plain hash. */
export function hashPayload(params: unknown): string {
  hashKey ??= derivedSecret('held-payload');
  return `hmac-sha256:${createHmac('sha256', hashKey).update(canonicalJson(params)).digest('hex')}`;
}

export function sealContent(heldCallId: string, content: HeldContent): Uint8Array<ArrayBuffer> {
  return encrypt(JSON.stringify(content), `held-call:${heldCallId}`);
}

export function openContent(heldCallId: string, ciphertext: Uint8Array): HeldContent {
  return JSON.parse(decrypt(ciphertext, `held-call:${heldCallId}`).toString());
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
