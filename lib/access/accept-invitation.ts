import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError, fieldError } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import { takeTurn } from '@/lib/platform/lock';
import { doWork } from '@/lib/trail/work';
import { invitationView } from './links';
import { breakGlassEnd, mayUsePassword, requirePasswords } from './password-switch';
import { hashPassword } from './passwords';
import type { acceptInvitationSchema, InvitationView } from './schemas';
import { clearAttempts } from './throttle';

const SPENT =
  'This link has been used, replaced or has expired. Ask an admin for a new one; for the first admin, start Gatehouse again.';

export async function readInvitation(token: string): Promise<InvitationView> {
  const invitation = await db().invitation.findUnique({
    where: { tokenHash: sha256(token), expiresAt: { gt: now() } },
  });
  if (!invitation) throw new AppError('unauthenticated', SPENT);
  return invitationView(invitation);
}

function required(value: string | null | undefined, field: string, message: string): string {
  if (!value) throw fieldError(field, message);
  return value;
}

export async function acceptInvitation(input: z.output<typeof acceptInvitationSchema>): Promise<{ email: string }> {
  const invitation = await readInvitation(input.token);
  const email = required(invitation.email ?? input.email, 'email', 'Enter your email address.');
  const existing = invitation.kind === 'reset' ? await db().user.findUnique({ where: { email } }) : null;
  if (invitation.kind !== 'setup') requirePasswords(existing);
  const breakGlassUntil = mayUsePassword() ? undefined : breakGlassEnd();
  const person = existing ?? { id: randomUUID(), name: required(input.name, 'name', 'Enter your name.') };
  const passwordHash = await hashPassword(input.password);

  await doWork(person, async ({ tx, record }) => {
    await takeTurn(tx, 'people');
    const { count } = await tx.invitation.deleteMany({ where: { id: invitation.id } });
    if (count === 0) throw new AppError('unauthenticated', SPENT);
    await clearAttempts(tx, email);
    if (existing) {
      await tx.user.update({ where: { id: existing.id }, data: { passwordHash, breakGlassUntil } });
      record('user.password-changed', null, { email });
    } else {
      if (await tx.user.findUnique({ where: { email } })) {
        const message = `${email} already has an account. Use another address, and make that account an admin after.`;
        throw fieldError('email', message, 'conflict');
      }
      const { role } = invitation;
      await tx.user.create({
        data: { id: person.id, name: person.name, email, role, passwordHash, breakGlassUntil, createdAt: now() },
      });
      record('user.joined', null, { email, role });
    }
  });
  return { email };
}
