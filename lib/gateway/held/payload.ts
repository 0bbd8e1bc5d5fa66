import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { underHold } from '@/lib/retention/held';
import type { HeldContent } from './schemas';

const KEEP_RECORD = 30 * DAY;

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
