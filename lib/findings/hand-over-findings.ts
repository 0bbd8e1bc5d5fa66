import { goneWithContext } from '@/lib/exfiltration/gone-with-context';
import type { Finding } from '@/lib/platform/db';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { Work } from '@/lib/trail/work';
import { closeFinding } from './close-findings';
import { isComparison } from './comparisons';
import { scannerOf } from './imported';
import type { FindingMove, Resolution } from './lifecycle';
import { moveFinding } from './move-finding';
import { sourceChanged } from './policy-effects';

const MOVE_TO: Partial<Record<string, FindingMove>> = {
  acknowledged: 'acknowledge',
  accepted: 'accept',
  'false-positive': 'dismiss',
};

export function twinOf<Other extends Pick<Finding, 'rule' | 'subject'>>(
  finding: Pick<Finding, 'rule' | 'subject'>,
  others: Other[],
): Other | undefined {
  return others.find(({ rule, subject }) => rule === finding.rule && subject === finding.subject);
}

async function carryOver(work: Work, from: Finding, to: Finding): Promise<void> {
  // The problem is as old as it was, whichever revision shows it.
  const { firstSeenAt, openedAt, dueAt } = from;
  const data = from.severity === to.severity ? { firstSeenAt, openedAt, dueAt } : { firstSeenAt, openedAt };
  if (from.status !== 'false-positive') await work.tx.finding.update({ where: { id: to.id }, data });

  const move = MOVE_TO[from.status];
  const untriaged = to.status === 'open' || (to.status === 'acknowledged' && move !== 'acknowledge');
  if (!move || !untriaged || from.evidenceDigest !== to.evidenceDigest) return;
  await work.tx.exception.updateMany({ where: { findingId: from.id, endedAt: null }, data: { findingId: to.id } });
  await moveFinding(work, to, move, { note: 'Carried over from the revision before, as its evidence is unchanged.' });
}

/** When another revision goes live: what it no longer has is repaired, and triage of what it still has moves across. */
export async function handOverFindings(work: Work, fromRevisionId: string, toRevisionId: string): Promise<void> {
  const { tx } = work;
  const outgoing = await tx.finding.findMany({ where: { revisionId: fromRevisionId, status: { not: 'resolved' } } });
  // A revision that is rolled back to still has what was closed only because it left; its next audit reopens that.
  const incoming = await tx.finding.findMany({
    where: { revisionId: toRevisionId, OR: [{ resolution: null }, { resolution: 're-approved' }] },
  });

  const { policy } = await currentPolicy(tx);
  const byContext = goneWithContext(tx, fromRevisionId);
  const whyGone = async (finding: Finding): Promise<Resolution> => {
    // No audit looks for it, so its absence from another revision proves no repair.
    if (scannerOf(finding.rule)) return 'retired';
    // Nor has the new revision had any traffic yet.
    if (finding.suite === 'telemetry' || finding.suite === 'synthetic') return 're-approved';
    if (sourceChanged(finding, policy)) return 'rule-changed';
    return (await byContext(finding)) ? 'context-changed' : 'repaired';
  };

  for (const finding of outgoing) {
    const twin = isComparison(finding) ? undefined : twinOf(finding, incoming);
    if (twin && twin.status !== 'resolved') await carryOver(work, finding, twin);
    const resolution = twin || isComparison(finding) ? 're-approved' : await whyGone(finding);
    await closeFinding(work, finding, resolution, true);
  }
}
