import { now } from '@/lib/platform/clock';
import type { Prisma } from '@/lib/platform/db';
import type { Work } from '@/lib/trail/work';
import type { ExceptionEnd } from './schemas';

export async function endExceptions(work: Work, where: Prisma.ExceptionWhereInput, cause: ExceptionEnd): Promise<void> {
  const ended = await work.tx.exception.updateManyAndReturn({
    where: { ...where, endedAt: null },
    data: { endedAt: now(), endCause: cause },
  });
  for (const { id, serverId } of ended) work.record('exception.ended', serverId, { exceptionId: id, cause });
}
