import { randomUUID } from 'node:crypto';
import { after, DAY, HOUR, now } from '@/lib/platform/clock';
import { configuredSignIn } from '@/lib/platform/config';
import { db, type Prisma, type User } from '@/lib/platform/db';
import { AppError, found } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { doWork, type Work } from '@/lib/trail/work';
import { actorOf, isWorthTouching } from './actor';
import { mayUsePassword } from './password-switch';
import { verifyPassword } from './passwords';
import type { Actor } from './permissions';
import type { SessionView } from './schemas';
import { clearAttempts, countAttempt } from './throttle';

export const SESSION_LIFETIME = 7 * DAY;
const IDLE_LIMIT = 12 * HOUR;

export function activeSessions(): Prisma.SessionWhereInput {
  return { expiresAt: { gt: now() }, lastSeenAt: { gt: after(now(), -IDLE_LIMIT) } };
}

/** Returns the new session's id. */
export async function signIn(input: { email: string; password: string; userAgent: string }): Promise<string> {
  const email = storable(input.email.trim().toLowerCase().slice(0, 254));
  await countAttempt(email);
  const user = await db().user.findUnique({ where: { email, disabledAt: null } });
  const verified = await verifyPassword(input.password.slice(0, 256), user?.passwordHash);
  const wrong = new AppError(
    'unauthenticated',
    mayUsePassword()
      ? 'The email address or password is wrong.'
      : 'Passwords are turned off, and this is no emergency password. Use single sign-on.',
  );
  if (!user || !verified || !mayUsePassword(user)) throw wrong;

  return doWork(user, async (work) => {
    const { tx } = work;
    // Locks the person, so a reset that lands while the hash was checked cannot leave a session behind.
    const { passwordHash } = user;
    const unchanged = await tx.user.updateMany({ where: { id: user.id, passwordHash }, data: { passwordHash } });
    if (unchanged.count === 0) throw wrong;

    await clearAttempts(tx, email);
    return startSession(work, user, input.userAgent, configuredSignIn().passwords ? 'password' : 'break-glass');
  });
}

/** Returns its id. One that rests on an emergency password ends when that does. */
export async function startSession(
  { tx, record }: Work,
  user: User,
  userAgent: string,
  method: 'password' | 'break-glass' | 'sso',
): Promise<string> {
  const at = now();
  const session = await tx.session.create({
    data: {
      id: randomUUID(),
      userId: user.id,
      userAgent: storable(userAgent.slice(0, 300)),
      createdAt: at,
      lastSeenAt: at,
      expiresAt: (method === 'break-glass' && user.breakGlassUntil) || after(at, SESSION_LIFETIME),
    },
  });
  record('session.started', null, { email: user.email, method });
  return session.id;
}

export async function actorOfSession(id: string): Promise<Actor | null> {
  const session = await db().session.findFirst({
    where: { id, ...activeSessions(), user: { disabledAt: null } },
    include: { user: true },
  });
  if (!session) return null;
  if (isWorthTouching(session.lastSeenAt))
    await db().session.updateMany({ where: { id }, data: { lastSeenAt: now() } });
  return { ...actorOf(session.user), sessionId: id };
}

export async function listSessions(actor: Actor): Promise<SessionView[]> {
  const sessions = await db().session.findMany({
    where: { userId: actor.id, ...activeSessions() },
    orderBy: { lastSeenAt: 'desc' },
  });
  return sessions.map(({ id, userAgent, createdAt, lastSeenAt }) => ({
    id,
    userAgent,
    current: id === actor.sessionId,
    createdAt: createdAt.toISOString(),
    lastSeenAt: lastSeenAt.toISOString(),
  }));
}

export async function endSession(actor: Actor, id: string): Promise<void> {
  await doWork(actor, async ({ tx, record }) => {
    const { count } = await tx.session.deleteMany({ where: { id, userId: actor.id } });
    record('session.ended', null, { email: actor.email, sessions: found(count || null, 'session') });
  });
}

export async function forgetExpiredAccess(): Promise<void> {
  await db().session.deleteMany({ where: { NOT: activeSessions() } });
  await db().signInThrottle.deleteMany({ where: { resetsAt: { lte: now() } } });
  await db().invitation.deleteMany({ where: { expiresAt: { lte: now() } } });
}
