import type { z } from 'zod';
import { now } from '@/lib/platform/clock';
import { db, type User } from '@/lib/platform/db';
import { AppError, fieldError, found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { doWork, type Author, type Work } from '@/lib/trail/work';
import { authorize } from './authorize';
import { invitationView, issueLink } from './links';
import { breakGlassEnd, requirePasswords } from './password-switch';
import type { Actor, Role } from './permissions';
import type { invitationInputSchema, InvitationView, IssuedInvitation } from './schemas';
import { cutOffAccess } from './users';

export async function invite(actor: Actor, input: z.output<typeof invitationInputSchema>): Promise<IssuedInvitation> {
  authorize(actor, 'people:manage');
  requirePasswords();
  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'people');
    if (await tx.user.findUnique({ where: { email: input.email } })) {
      const message = `${input.email} already has an account. Change their role or reset their password instead.`;
      throw fieldError('email', message, 'conflict');
    }
    record('user.invited', null, input);
    return issueLink(tx, 'invite', input.email, input.role);
  });
}

async function voidPassword(work: Work, user: User): Promise<IssuedInvitation> {
  if (user.disabledAt) throw new AppError('conflict', `${user.email} is disabled. Enable the account first.`);
  await work.tx.user.update({ where: { id: user.id }, data: { passwordHash: null } });
  await cutOffAccess(work, user);
  work.record('user.password-reset', null, { email: user.email });
  return issueLink(work.tx, 'reset', user.email, user.role as Role);
}

export async function resetPassword(actor: Actor, userId: string): Promise<IssuedInvitation> {
  authorize(actor, 'people:manage');
  requirePasswords();
  if (userId === actor.id) throw new AppError('conflict', 'Change your own password on the Account page.');
  return doWork(actor, async (work) =>
    voidPassword(work, found(await work.tx.user.findUnique({ where: { id: userId } }), 'person')),
  );
}

/** For whoever runs the installation, when no admin can sign in. It works with passwords off too. */
export async function resetPasswordAsOperator(operator: Author, email: string): Promise<IssuedInvitation> {
  return doWork(operator, async (work) => {
    const user = await work.tx.user.findUnique({ where: { email: email.trim().toLowerCase() } });
    if (!user) throw new AppError('not-found', 'Nobody has that email address. Check it, and the data folder.');
    await work.tx.user.update({ where: { id: user.id }, data: { breakGlassUntil: breakGlassEnd() } });
    return voidPassword(work, user);
  });
}

export async function listInvitations(actor: Actor): Promise<InvitationView[]> {
  authorize(actor, 'people:manage');
  const invitations = await db().invitation.findMany({
    where: { expiresAt: { gt: now() } },
    orderBy: { createdAt: 'desc' },
  });
  return invitations.map(invitationView);
}

export async function revokeInvitation(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'people:manage');
  await doWork(actor, async ({ tx, record }) => {
    const { email } = found(await tx.invitation.findUnique({ where: { id } }), 'invitation');
    await tx.invitation.deleteMany({ where: { id } });
    record('user.invitation-revoked', null, { email: email ?? '' });
  });
}
