import type { z } from 'zod';
import { db } from '@/lib/platform/db';
import { fieldError } from '@/lib/platform/errors';
import { doWork } from '@/lib/trail/work';
import { authorize } from './authorize';
import { requirePasswords } from './password-switch';
import { hashPassword, verifyPassword } from './passwords';
import type { Actor } from './permissions';
import type { passwordChangeSchema } from './schemas';
import { clearAttempts, countAttempt } from './throttle';

export async function changePassword(actor: Actor, input: z.output<typeof passwordChangeSchema>): Promise<void> {
  authorize(actor, 'account:manage');
  await countAttempt(actor.email);
  const user = await db().user.findUniqueOrThrow({ where: { id: actor.id } });
  requirePasswords(user);
  const wrong = fieldError('currentPassword', 'The current password is wrong.');
  if (!(await verifyPassword(input.currentPassword, user.passwordHash))) throw wrong;
  const passwordHash = await hashPassword(input.password);

  await doWork(actor, async ({ tx, record }) => {
    const { count } = await tx.user.updateMany({
      where: { id: actor.id, passwordHash: user.passwordHash },
      data: { passwordHash },
    });
    if (count === 0) throw wrong;
    await tx.session.deleteMany({ where: { userId: actor.id, id: { not: actor.sessionId } } });
    await clearAttempts(tx, actor.email);
    record('user.password-changed', null, { email: actor.email });
  });
}
