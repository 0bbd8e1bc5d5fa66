import { after, MINUTE, now } from '@/lib/platform/clock';
import { db, type Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/hash';
import { doWork, GATEHOUSE } from '@/lib/trail/work';

const MAX_ATTEMPTS = 5;
const WINDOW = 15 * MINUTE;

/** Counts before the password is checked, so that parallel guesses cannot slip through together. */
export async function countAttempt(email: string): Promise<void> {
  const at = now();
  const [{ attempts, resetsAt }] = await db().$queryRaw<[{ attempts: number; resetsAt: Date }]>`
    INSERT INTO "SignInThrottle" AS t VALUES (${sha256(email)}, 1, ${after(at, WINDOW)})
    ON CONFLICT (key) DO UPDATE SET
      attempts = CASE WHEN t."resetsAt" <= ${at} THEN 1 ELSE t.attempts + 1 END,
      "resetsAt" = CASE WHEN t."resetsAt" <= ${at} THEN excluded."resetsAt" ELSE t."resetsAt" END
    RETURNING attempts, "resetsAt"`;
  if (attempts <= MAX_ATTEMPTS) return;

  // Only for real accounts: what a stranger types has no place in a permanent record.
  if (attempts === MAX_ATTEMPTS + 1 && (await db().user.count({ where: { email } })) > 0) {
    await doWork(GATEHOUSE, async (work) => work.record('session.throttled', null, { email }));
  }
  const minutes = Math.ceil((resetsAt.getTime() - at.getTime()) / MINUTE);
  throw new AppError(
    'throttled',
    `Too many attempts. Try again in ${minutes} min, or ask an admin for a password reset.`,
  );
}

export async function clearAttempts(tx: Tx, email: string): Promise<void> {
  await tx.signInThrottle.deleteMany({ where: { key: sha256(email) } });
}
