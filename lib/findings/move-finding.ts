import type { Severity } from '@/lib/audit/model/severity';
import { after, DAY, now } from '@/lib/platform/clock';
import type { Finding, Prisma } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { Policy } from '@/lib/policy/schemas';
import type { Work } from '@/lib/trail/work';
import { endExceptions } from './end-exceptions';
import { statusAfter, type FindingMove } from './lifecycle';
import type { ExceptionEnd, NoteKind } from './schemas';

const NOTE_OF_MOVE = {
  acknowledge: 'acknowledged',
  accept: 'accepted',
  dismiss: 'false-positive',
  lapse: 'reopened',
  recur: 'reopened',
  resolve: 'resolved',
} as const satisfies Record<FindingMove, NoteKind>;

export function dueDate(policy: Policy, severity: string, openedAt: Date): Date | null {
  const days = (policy.dueDays as Partial<Record<Severity, number>>)[severity as Severity];
  return days === undefined ? null : after(openedAt, days * DAY);
}

/** Writes to the finding's own history and to the trail. */
export async function noteFinding(work: Work, finding: Finding, kind: NoteKind, note = ''): Promise<void> {
  const { id: findingId, rule, severity, tool } = finding;
  const authorName = work.author.id ? work.author.name : null;
  await work.tx.findingNote.create({ data: { findingId, kind, authorName, text: note, createdAt: now() } });
  const type = kind === 'comment' ? 'finding.commented' : (`finding.${kind}` as const);
  work.record(type, finding.serverId, { findingId, rule, severity, tool, note });
}

/** The one way that a finding's status changes. The caller holds its server's lock. */
export async function moveFinding(
  work: Work,
  finding: Finding,
  move: FindingMove,
  details: { note: string; data?: Prisma.FindingUpdateInput; exceptionEnd?: ExceptionEnd },
): Promise<Finding> {
  const status = statusAfter(finding.status, move);
  if (!status) {
    throw new AppError('conflict', `This finding is now ${finding.status.replace('-', ' ')}. Look at it again.`);
  }

  // The clock ran all through an acknowledgement. After any other pause it starts again.
  const restarts = status === 'open' && finding.status !== 'acknowledged';
  const restart = restarts && {
    openedAt: now(),
    dueAt: dueDate((await currentPolicy(work.tx)).policy, finding.severity, now()),
    resolvedAt: null,
    resolution: null,
  };
  const moved = await work.tx.finding.update({
    where: { id: finding.id },
    data: { status, ...restart, ...details.data },
  });
  if (finding.status === 'accepted') {
    await endExceptions(work, { findingId: finding.id }, details.exceptionEnd ?? 'finding-closed');
  }
  await noteFinding(work, moved, NOTE_OF_MOVE[move], details.note);
  return moved;
}
