import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { DAY, isoOrNull } from '@/lib/platform/clock';
import { db, type GatewayToken, type Prisma } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { doWork, type Work } from '@/lib/trail/work';
import { mintToken, type Holder } from './mint-token';
import type { gatewayTokenInputSchema, GatewayTokenView, issuedGatewayTokenSchema } from './schemas';

const MAX_TOKENS = 50;

export type TokenInput = z.output<typeof gatewayTokenInputSchema>;
export type IssuedToken = z.output<typeof issuedGatewayTokenSchema>;

export function gatewayTokenView({ id, name, prefix, ...times }: GatewayToken): GatewayTokenView {
  return {
    ...{ id, name, prefix },
    createdAt: times.createdAt.toISOString(),
    expiresAt: times.expiresAt.toISOString(),
    lastUsedAt: isoOrNull(times.lastUsedAt),
  };
}

export async function issueToken(work: Work, holder: Holder, label: string, input: TokenInput): Promise<IssuedToken> {
  if ((await work.tx.gatewayToken.count({ where: holder })) >= MAX_TOKENS) {
    throw new AppError('conflict', `${label} has ${MAX_TOKENS} gateway tokens. Revoke one first.`);
  }
  const { row, token } = await mintToken(work.tx, holder, input.name, input.expiresInDays * DAY);
  work.record('gateway-token.created', null, { name: input.name, holder: label });
  return { ...gatewayTokenView(row), token };
}

/** Returns how many there were. */
export async function revokeTokens({ tx, record }: Work, where: Prisma.GatewayTokenWhereInput): Promise<number> {
  const tokens = await tx.gatewayToken.findMany({ where, include: { user: true, workload: true } });
  await tx.gatewayToken.deleteMany({ where });
  for (const { name, user, workload } of tokens) {
    record('gateway-token.revoked', null, { name, holder: user?.email ?? workload?.name ?? '' });
  }
  return tokens.length;
}

export async function createOwnToken(actor: Actor, input: TokenInput): Promise<IssuedToken> {
  authorize(actor, 'account:manage');
  return doWork(actor, (work) => issueToken(work, { userId: actor.id }, actor.email, input));
}

export async function listOwnTokens(actor: Actor): Promise<GatewayTokenView[]> {
  const tokens = await db().gatewayToken.findMany({ where: { userId: actor.id }, orderBy: { createdAt: 'desc' } });
  return tokens.map(gatewayTokenView);
}

export async function revokeOwnToken(actor: Actor, id: string): Promise<void> {
  await doWork(actor, async (work) => found((await revokeTokens(work, { id, userId: actor.id })) || null, 'token'));
}
