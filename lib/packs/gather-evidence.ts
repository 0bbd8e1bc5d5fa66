import { citedIn, type DecisionState } from '@/lib/approvals/decision-state';
import { counted } from '@/lib/audit/text/shorten';
import { isoOrNull } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import type { Caveat, PackEvidence } from './contents';
import { plainName } from './file-name';

const MAX_MEGABYTES = 100;
const MAX_FILES = 1000;

/** Gives a place in the archive to what still has its content. What the table cites comes first. */
export async function gatherEvidence(state: DecisionState): Promise<{ evidence: PackEvidence[]; caveats: Caveat[] }> {
  const cited = citedIn(state.table);
  const removed = await db().evidence.findMany({
    where: { id: { in: state.evidence.map(({ id }) => id) }, removedAt: { not: null } },
    select: { id: true, removedAt: true },
  });
  let room = MAX_MEGABYTES * 1024 ** 2;
  const evidence = state.evidence
    .toSorted((a, b) => Number(cited.has(b.id)) - Number(cited.has(a.id)))
    .map(({ addedById, ...head }, index) => {
      const removedAt = isoOrNull(removed.find(({ id }) => id === head.id)?.removedAt);
      const fits = !removedAt && index < MAX_FILES && head.size <= room;
      if (fits) room -= head.size;
      const path = `evidence/${String(index + 1).padStart(2, '0')}-${plainName(head.filename, 'file')}`;
      return { ...head, removedAt, cited: cited.has(head.id), path: fits ? path : null };
    });

  const caveats: Caveat[] = [];
  if (removed.length > 0) {
    const text = `Retention has removed the content of ${counted(removed.length, 'evidence file')}. Title, hash and review remain.`;
    caveats.push({ part: 'evidence', kind: 'erased', text });
  }
  const leftOut = evidence.filter(({ path }) => path === null).length - removed.length;
  if (leftOut > 0) {
    const text = `A pack holds ${MAX_MEGABYTES} MB and ${MAX_FILES} files of evidence, so the content of ${counted(leftOut, 'file')} is left out. The Evidence tab has it.`;
    caveats.push({ part: 'evidence', kind: 'shortened', text });
  }
  return { evidence, caveats };
}
