import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { lockServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { doWork, GATEHOUSE, type Author } from '@/lib/trail/work';
import { endExceptions } from './end-exceptions';
import { moveFinding } from './move-finding';

async function end(author: Author, { id, serverId }: { id: string; serverId: string }, cause: 'expired' | 'revoked') {
  await doWork(author, async (work) => {
    await lockServer(work.tx, serverId);
    const exception = await work.tx.exception.findUnique({ where: { id, endedAt: null }, include: { finding: true } });
    if (!exception?.finding) return endExceptions(work, { id }, cause);
    const note = `Its exception ${cause === 'expired' ? 'expired' : 'was revoked'}. The reason had been: ${exception.reason}`;
    await moveFinding(work, exception.finding, 'lapse', { note, exceptionEnd: cause });
  });
}

export async function revokeException(actor: Actor, id: string): Promise<void> {
  authorize(actor, 'findings:triage');
  await end(actor, found(await db().exception.findUnique({ where: { id } }), 'exception'), 'revoked');
}

export async function lapseExpiredExceptions(): Promise<void> {
  for (const exception of await db().exception.findMany({ where: { endedAt: null, expiresAt: { lte: now() } } })) {
    await end(GATEHOUSE, exception, 'expired');
  }
}
