import { randomBytes } from 'node:crypto';
import { after, now } from '@/lib/platform/clock';
import type { GatewayToken, Tx } from '@/lib/platform/db';
import { sha256 } from '@/lib/platform/hash';

export const TOKEN_PREFIX = 'gatehouse_gw_';
export const TOKEN_FORM = new RegExp(`^${TOKEN_PREFIX}[\\w-]{43}$`);

export type Holder = { userId: string } | { workloadId: string };

/** Only its hash is stored, so `token` cannot be had again. */
export async function mintToken(
  tx: Tx,
  holder: Holder,
  name: string,
  lifetimeMs: number,
): Promise<{ row: GatewayToken; token: string }> {
  const token = `${TOKEN_PREFIX}${randomBytes(32).toString('base64url')}`;
  const row = await tx.gatewayToken.create({
    data: {
      ...{ ...holder, name, tokenHash: sha256(token), prefix: token.slice(0, TOKEN_PREFIX.length + 4) },
      createdAt: now(),
      expiresAt: after(now(), lifetimeMs),
    },
  });
  return { row, token };
}
