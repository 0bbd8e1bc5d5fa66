import { acceptInvitation } from '@/lib/access/accept-invitation';
import { actorOf } from '@/lib/access/actor';
import { createSetupLink } from '@/lib/access/create-setup-link';
import { invite } from '@/lib/access/invitations';
import type { Actor, Role } from '@/lib/access/permissions';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { DEMO_ACCOUNTS, DEMO_PASSWORD } from '../accounts';

export type People = Record<Role, Actor>;

async function join(link: string, { name, email }: (typeof DEMO_ACCOUNTS)[number]): Promise<Actor> {
  await acceptInvitation({ token: new URL(link).hash.slice(1), name, email, password: DEMO_PASSWORD });
  return actorOf(await db().user.findUniqueOrThrow({ where: { email } }));
}

/** The admin follows the first link, and invites the others. */
export async function createPeople(): Promise<People> {
  const first = found(
    DEMO_ACCOUNTS.find(({ role }) => role === 'admin'),
    'account',
  );
  const admin = await join(found(await createSetupLink(), 'link'), first);
  const others = await Promise.all(
    DEMO_ACCOUNTS.filter((account) => account !== first).map(async (account) => {
      const { link } = await invite(admin, { email: account.email, role: account.role });
      return join(link, account);
    }),
  );
  return Object.fromEntries([admin, ...others].map((actor) => [actor.role, actor])) as People;
}
