import type { z } from 'zod';
import { isDemo } from '@/lib/demo/marker';
import { revokeTokens } from '@/lib/gateway/callers/tokens';
import { now } from '@/lib/platform/clock';
import { db, type Prisma, type Tx, type User } from '@/lib/platform/db';
import { AppError, fieldError, found } from '@/lib/platform/errors';
import type { Ref } from '@/lib/platform/fields';
import { takeTurn } from '@/lib/platform/lock';
import { containing, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import { readSettings } from '@/lib/settings/read-settings';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork, type Work } from '@/lib/trail/work';
import { authorize } from './authorize';
import { mayUsePassword } from './password-switch';
import { PERMISSIONS, type Actor, type Permission, type Role } from './permissions';
import type { Me, userChangeSchema, userQuerySchema, UserView } from './schemas';
import { activeSessions } from './sessions';

const LINKED = { identity: { select: { userId: true } } };

export function peopleWho(permission: Permission): Prisma.UserWhereInput {
  return { disabledAt: null, role: { in: Object.keys(PERMISSIONS[permission].roles) } };
}

export async function describeActor({ id, name, email, role, token }: Actor): Promise<Me> {
  const [{ teamOfOne }, demo, user] = await Promise.all([
    readSettings(),
    isDemo(),
    db().user.findUnique({ where: { id }, include: LINKED }),
  ]);
  const hasPassword = Boolean(user?.passwordHash) && mayUsePassword(user);
  return { id, name, email, role, token, teamOfOne, demo, hasPassword, singleSignOn: Boolean(user?.identity) };
}

export async function listOwners(): Promise<(Ref & { email: string })[]> {
  return db().user.findMany({
    where: peopleWho('servers:edit'),
    select: { id: true, name: true, email: true },
    orderBy: { name: 'asc' },
  });
}

export async function requireOwner(tx: Tx, id: string): Promise<User> {
  const user = await tx.user.findFirst({ where: { id, ...peopleWho('servers:edit') } });
  const message = 'Choose an active person who is an owner, reviewer or admin.';
  if (!user) throw fieldError('ownerId', message);
  return user;
}

export async function listUsers(actor: Actor, query: z.output<typeof userQuerySchema>): Promise<Page<UserView>> {
  authorize(actor, 'people:manage');
  const where = query.q ? { OR: [{ name: containing(query.q) }, { email: containing(query.q) }] } : {};
  const [users, total] = await Promise.all([
    db().user.findMany({
      where,
      include: {
        ...LINKED,
        _count: { select: { sessions: { where: activeSessions() }, tokens: true, gatewayTokens: true, servers: true } },
      },
      orderBy: { email: 'asc' },
      ...pageArgs(query),
    }),
    db().user.count({ where }),
  ]);
  return toPage(
    users,
    total,
    query,
    ({ id, name, email, role, groups, tenant, disabledAt, createdAt, identity, _count }) => ({
      id,
      name,
      email,
      role: role as Role,
      groups,
      tenant,
      disabled: disabledAt !== null,
      singleSignOn: identity !== null,
      createdAt: createdAt.toISOString(),
      ..._count,
    }),
  );
}

export async function cutOffAccess(work: Work, user: User): Promise<void> {
  const { tx, record } = work;
  const sessions = await tx.session.deleteMany({ where: { userId: user.id } });
  record('session.ended', null, { email: user.email, sessions: sessions.count });
  const tokens = await tx.apiToken.findMany({ where: { userId: user.id } });
  await tx.apiToken.deleteMany({ where: { userId: user.id } });
  for (const { name } of tokens) record('token.revoked', null, { name });
  await revokeTokens(work, { userId: user.id });
}

export async function signOutUser(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'people:manage');
  await doWork(actor, async (work) =>
    cutOffAccess(work, found(await work.tx.user.findUnique({ where: { id } }), 'person')),
  );
}

export async function changeUser(actor: Actor, id: string, input: z.output<typeof userChangeSchema>): Promise<void> {
  authorize(actor, 'people:manage');
  await doWork(actor, async (work) => {
    const { tx } = work;
    await takeTurn(tx, 'people');
    const user = found(await tx.user.findUnique({ where: { id } }), 'person');
    const before = { role: user.role, disabled: user.disabledAt !== null, groups: user.groups, tenant: user.tenant };
    const next = { ...before, ...input };
    const changes = fieldChanges(before, next);
    if (changes.length === 0) return;

    const disabledAt = next.disabled ? (user.disabledAt ?? now()) : null;
    await tx.user.update({
      where: { id },
      data: { role: next.role, groups: next.groups, tenant: next.tenant, disabledAt },
    });
    if ((await tx.user.count({ where: peopleWho('people:manage') })) === 0) {
      throw new AppError('conflict', 'This is the last admin. Make someone else an admin first.');
    }
    work.record('user.changed', null, { email: user.email, changes });
    if (next.disabled) {
      await tx.invitation.deleteMany({ where: { email: user.email } });
      await tx.connection.deleteMany({ where: { userId: id } });
      await cutOffAccess(work, user);
    }
  });
}
