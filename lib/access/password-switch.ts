import { after, DAY, now } from '@/lib/platform/clock';
import { configuredSignIn } from '@/lib/platform/config';
import type { User } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';

export const breakGlassEnd = (): Date => after(now(), DAY);

export function mayUsePassword(user?: Pick<User, 'breakGlassUntil'> | null): boolean {
  return configuredSignIn().passwords || Boolean(user?.breakGlassUntil && user.breakGlassUntil > now());
}

export function requirePasswords(user?: Pick<User, 'breakGlassUntil'> | null): void {
  if (mayUsePassword(user)) return;
  throw new AppError('conflict', 'Passwords are turned off. People get in by single sign-on, through a mapped group.');
}
