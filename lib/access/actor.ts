import { MINUTE, now } from '@/lib/platform/clock';
import type { User } from '@/lib/platform/db';
import type { Actor, Role } from './permissions';

export function actorOf(user: User, token: Actor['token'] = null): Actor {
  return { id: user.id, name: user.name, email: user.email, role: user.role as Role, token };
}

/** "Last used" is kept to the minute, so that reading does not write on every request. */
export function isWorthTouching(lastUsedAt: Date | null): boolean {
  return !lastUsedAt || now().getTime() - lastUsedAt.getTime() > MINUTE;
}
