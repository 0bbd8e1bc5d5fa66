import { cookies } from 'next/headers';
import { sameSitePath } from '@/app/sign-in/same-site-path';
import { ATTEMPT_LIFETIME } from '@/lib/access/sso/code-flow';
import { config } from '@/lib/platform/config';

const MAX_OPEN_ATTEMPTS = 4;
const MAX_PATH_LENGTH = 1000;

function cookieFor(state: string) {
  const secure = config().publicUrl.startsWith('https:');
  // Named after its state, so that sign-ins in two tabs do not undo each other.
  const name = `${secure ? '__Host-' : ''}gatehouse.sso.${state.replace(/[^\w-]/g, '').slice(0, 12)}`;
  return { name, secure, httpOnly: true, sameSite: 'lax', path: '/' } as const;
}

export async function keepAttempt(state: string, attempt: string, next: string): Promise<void> {
  const jar = await cookies();
  // Abandoned ones would pile up until a proxy refuses the headers.
  const open = jar.getAll().filter(({ name }) => name.startsWith(cookieFor('').name));
  for (const { name } of open.slice(0, 1 - MAX_OPEN_ATTEMPTS)) jar.delete({ ...cookieFor(''), name });
  const value = attempt + (next.length > MAX_PATH_LENGTH ? '/' : next);
  jar.set({ ...cookieFor(state), value, maxAge: ATTEMPT_LIFETIME / 1000 });
}

/** Each is good for one callback. The attempt is empty when this browser has none. */
export async function takeAttempt(state: string): Promise<{ attempt: string; next: string }> {
  const jar = await cookies();
  const [, attempt = '', next] = /^([\w-]+)(.*)$/.exec(jar.get(cookieFor(state).name)?.value ?? '') ?? [];
  jar.delete(cookieFor(state));
  return { attempt, next: sameSitePath(next) };
}
