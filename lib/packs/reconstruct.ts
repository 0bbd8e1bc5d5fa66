import { decidedFinding, surroundingsOf, type DecisionState, type Subject } from '@/lib/approvals/decision-state';
import { db } from '@/lib/platform/db';
import type { Check } from '@/lib/runs/schemas';
import type { Caveat } from './contents';

/** Those that were unresolved then, with the status that their own history gives. */
async function findingsAt({ revisionId, createdAt: at }: Subject): Promise<DecisionState['findings']> {
  const lastMove = {
    // What an approval resolves may bear the approval's own time.
    where: {
      OR: [
        { kind: { notIn: ['changed', 'comment', 'resolved'] }, createdAt: { lte: at } },
        { kind: 'resolved', createdAt: { lt: at } },
      ],
    },
    orderBy: [{ createdAt: 'desc' as const }, { id: 'desc' as const }],
    take: 1,
  };
  const rows = await db().finding.findMany({
    where: { revisionId, notes: { some: { createdAt: { lte: at } } } },
    include: { notes: lastMove },
    orderBy: [{ rank: 'asc' }, { id: 'asc' }],
  });
  return rows.flatMap(({ notes, ...finding }) => {
    const move = notes[0]?.kind ?? 'opened';
    return move === 'resolved' ? [] : decidedFinding({ ...finding, status: move.endsWith('opened') ? 'open' : move });
  });
}

/** For a decision from before its state was kept: what other records still tell of that time. */
export async function reconstruct(subject: Subject): Promise<{ state: DecisionState; caveats: Caveat[] }> {
  const [surroundings, findings, run] = await Promise.all([
    surroundingsOf(db(), subject),
    findingsAt(subject),
    db().run.findFirst({
      where: { revisionId: subject.revisionId, finishedAt: { lte: subject.createdAt }, resultSetDigest: { not: null } },
      include: { resultSet: true },
      orderBy: { finishedAt: 'desc' },
    }),
  ]);
  const audit = run?.finishedAt
    ? { finishedAt: run.finishedAt.toISOString(), snapshotDigest: run.snapshotDigest, problem: run.problem }
    : null;
  const caveats: (Caveat | false)[] = [
    {
      part: 'server',
      kind: 'export-time',
      text: 'This decision is older than decision packs. The server’s name, owner, address, risk tier and worksheet are as at export.',
    },
    !subject.table && { part: 'table', kind: 'not-recorded', text: 'No table was kept for rejections at that time.' },
    {
      part: 'results',
      kind: 'reconstructed',
      text: 'Checks are those of the last audit before the decision. Findings have the status that they had then, but their severity, wording and evidence are as at export. Changes since the approval before were not kept.',
    },
    !audit && {
      part: 'results',
      kind: 'erased',
      text: 'No audit from before the decision is on record: retention has removed it, or none had finished.',
    },
    {
      part: 'evidence',
      kind: 'reconstructed',
      text: 'Evidence and exceptions were chosen by their dates. Evidence that was reviewed again later reads as pending.',
    },
  ];
  const checks = (run?.resultSet?.checks ?? []) as Check[];
  return { state: { ...surroundings, changes: [], audit, checks, findings }, caveats: caveats.filter((one) => !!one) };
}
