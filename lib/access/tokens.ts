import { randomBytes } from 'node:crypto';
import type { z } from 'zod';
import { after, DAY, isoOrNull, now } from '@/lib/platform/clock';
import { db, type ApiToken } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import { doWork } from '@/lib/trail/work';
import { actorOf, isWorthTouching } from './actor';
import { authorize } from './authorize';
import type { Actor, TokenScope } from './permissions';
import type { tokenInputSchema, TokenView } from './schemas';

function tokenView(token: ApiToken): TokenView {
  return {
    id: token.id,
    name: token.name,
    prefix: token.prefix,
    scopes: token.scopes as TokenScope[],
    createdAt: token.createdAt.toISOString(),
    expiresAt: token.expiresAt.toISOString(),
    lastUsedAt: isoOrNull(token.lastUsedAt),
  };
}

/** A token acts as its person, within its scopes, and never beyond the role that the person has at the time. */
export async function createToken(
  actor: Actor,
  input: z.output<typeof tokenInputSchema>,
): Promise<TokenView & { token: string }> {
  authorize(actor, 'account:manage');
  const token = `gatehouse_${randomBytes(32).toString('base64url')}`;
  const scopes = [...new Set(input.scopes)];
  return doWork(actor, async ({ tx, record }) => {
    const created = await tx.apiToken.create({
      data: {
        userId: actor.id,
        name: input.name,
        scopes,
        tokenHash: sha256(token),
        prefix: token.slice(0, 14),
        createdAt: now(),
        expiresAt: after(now(), input.expiresInDays * DAY),
      },
    });
    record('token.created', null, { name: input.name, scopes });
    return { ...tokenView(created), token };
  });
}

export async function listTokens(actor: Actor): Promise<TokenView[]> {
  return (await db().apiToken.findMany({ where: { userId: actor.id }, orderBy: { createdAt: 'desc' } })).map(tokenView);
}

export async function revokeToken(actor: Actor, id: string): Promise<void> {
  await doWork(actor, async ({ tx, record }) => {
    const { name } = found(await tx.apiToken.findFirst({ where: { id, userId: actor.id } }), 'token');
    await tx.apiToken.deleteMany({ where: { id } });
    record('token.revoked', null, { name });
  });
}

export async function actorOfToken(secret: string): Promise<Actor | null> {
  const token = await db().apiToken.findFirst({
    where: { tokenHash: sha256(secret), expiresAt: { gt: now() }, user: { disabledAt: null } },
    include: { user: true },
  });
  if (!token) return null;
  if (isWorthTouching(token.lastUsedAt)) {
    await db().apiToken.updateMany({ where: { id: token.id }, data: { lastUsedAt: now() } });
  }
  return actorOf(token.user, { name: token.name, scopes: token.scopes as TokenScope[] });
}

export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
}
