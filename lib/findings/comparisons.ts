import { fingerprintOf } from '@/lib/audit/evaluate/fingerprint';
import type { RuleResult } from '@/lib/audit/model/rule';
import type { Prisma, Tx } from '@/lib/platform/db';

/** Findings that only say that something differs from the approval. They hold no row, and an approval closes them. */
export const COMPARISONS = { OR: [{ suite: 'drift' }, { comparison: true }] } satisfies Prisma.FindingWhereInput;

export function isComparison({ suite, comparison }: { suite: string; comparison?: boolean }): boolean {
  return suite === 'drift' || comparison === true;
}

/** Says which of a result's findings are comparisons. A rule may report both kinds. */
export async function markComparisons(
  tx: Tx,
  revisionId: string,
  { rule, findings }: RuleResult,
  subjects: readonly string[],
): Promise<void> {
  for (const comparison of [true, false]) {
    const some = findings.filter(({ subject }) => subjects.includes(subject) === comparison);
    const fingerprint = { in: some.map(({ subject }) => fingerprintOf(revisionId, rule, subject)) };
    if (some.length > 0)
      await tx.finding.updateMany({ where: { fingerprint, comparison: !comparison }, data: { comparison } });
  }
}
