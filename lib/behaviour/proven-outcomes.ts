import { STANDING_STATUSES } from '@/lib/findings/lifecycle';
import type { OutcomeQuestion } from '@/lib/inventory/worksheet';
import type { Tx } from '@/lib/platform/db';

const PROVES: Record<string, OutcomeQuestion[]> = {
  'runtime.shell-injection': ['exposesData', 'actsIrreversibly', 'reachesAddresses'],
  'runtime.path-escape': ['exposesData'],
  'runtime.symlink-escape': ['exposesData'],
  'runtime.decoy-access': ['exposesData'],
  'runtime.credential-leak': ['exposesData'],
  'runtime.internal-request': ['reachesAddresses'],
  'runtime.untrusted-content': ['steerable'],
};

/** The worksheet's questions that a test has answered with yes. Severity says whether it is a flaw, not whether it can. */
export async function provenOutcomes(tx: Tx, revisionId: string): Promise<OutcomeQuestion[]> {
  const proofs = await tx.finding.groupBy({
    by: ['rule'],
    where: {
      revisionId,
      rule: { in: Object.keys(PROVES) },
      confidence: { in: ['certain', 'high'] },
      status: { in: STANDING_STATUSES },
    },
  });
  return [...new Set(proofs.flatMap(({ rule }) => PROVES[rule] ?? []))].sort();
}
