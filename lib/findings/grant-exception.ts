import type { z } from 'zod';
import { requireOwner } from '@/lib/access/users';
import { after, DAY, now } from '@/lib/platform/clock';
import { fieldError } from '@/lib/platform/errors';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { RowId } from '@/lib/policy/rows';
import type { Work } from '@/lib/trail/work';
import type { exceptionTermsSchema } from './schemas';

type Subject = { serverId: string; covers: string } & ({ findingId: string } | { row: RowId });

/** The caller has locked the server and authorized the reviewer. */
export async function grantException(
  work: Work,
  subject: Subject,
  { ownerId, reason, ...terms }: z.output<typeof exceptionTermsSchema>,
): Promise<void> {
  const expiresAt = new Date(terms.expiresAt);
  const { maxExceptionDays } = (await currentPolicy(work.tx)).policy;
  if (expiresAt <= now() || expiresAt > after(now(), maxExceptionDays * DAY)) {
    throw fieldError('expiresAt', `Choose an expiry in the next ${maxExceptionDays} days.`);
  }
  await requireOwner(work.tx, ownerId);
  const { id } = await work.tx.exception.create({
    data: {
      ...subject,
      ownerId,
      reason,
      expiresAt,
      grantedById: work.author.id,
      grantedByName: work.author.name,
      createdAt: now(),
    },
  });
  const on = 'row' in subject ? subject.row : subject.findingId;
  work.record('exception.granted', subject.serverId, {
    exceptionId: id,
    on,
    reason,
    expiresAt: expiresAt.toISOString(),
  });
}
