import type { Inspection } from '@/lib/audit/model/inspection';
import type { RuleResult } from '@/lib/audit/model/rule';
import { isObserved } from '@/lib/audit/model/unobserved';
import type { LoadedRevision } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import type { Revision, Tx } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import { pack } from '@/lib/platform/packed';
import type { Inspected } from './inspect-revision';
import { indexPackages } from './package-index';
import { inspectionKey, readInspection } from './stored';
import { summarise } from './summarise';
import { inspectionSummaryOf, PARTS } from './summary';

/** The facts alone. A part that could not be checked this time erases nothing; the summary says that it is old. */
function factsToKeep(seen: Inspection, earlier: Inspection): Inspection {
  return Object.fromEntries(
    PARTS.flatMap((part) => {
      const facts = seen[part];
      const kept = facts && 'skipped' in facts ? earlier[part] : facts;
      return isObserved<object>(kept) ? [[part, kept]] : [];
    }),
  );
}

/** Whether there was nothing to inspect, as the revision's summary says already. */
export function inspectionStands(
  revision: Pick<Revision, 'inspectionSummary'>,
  { inspection, ...context }: Inspected,
  results: RuleResult[],
): boolean {
  const summary = summarise(inspection, results, context);
  return (
    summary.parts.every(({ state }) => state === 'not-applicable') &&
    JSON.stringify(summary) === revision.inspectionSummary
  );
}

/** Stores what is new in an inspection, and gives the columns for the revision's row. */
export async function recordInspection(
  tx: Tx,
  revision: LoadedRevision,
  { inspection, ...context }: Inspected,
  results: RuleResult[],
): Promise<Partial<Pick<Revision, 'inspectionSummary' | 'treeKnown'>>> {
  const key = inspectionKey(revision.id, context.snapshotDigest);
  const earlier = await readInspection(tx, key);
  // With no snapshot, nothing says that the earlier facts are of the same artifact.
  const facts = factsToKeep(inspection, (context.snapshotDigest && earlier?.facts) || {});
  const digest = digestOf(facts);
  const changed = earlier ? earlier.digest !== digest : Object.keys(facts).length > 0;
  if (changed) {
    const data = { digest, body: pack(facts), changedAt: now() };
    const where = { revisionId_snapshotDigest: key };
    await tx.inspection.upsert({ where, create: { ...key, ...data }, update: data, select: { digest: true } });
  }

  const tree = isObserved(facts.dependencies) ? facts.dependencies : null;
  const otherSnapshot = inspectionSummaryOf(revision)?.snapshotDigest !== context.snapshotDigest;
  const otherTree = changed && digestOf(tree) !== digestOf(earlier?.facts.dependencies ?? null);
  if ((otherSnapshot || otherTree) && (tree || revision.treeKnown)) await indexPackages(tx, revision.id, tree);
  return { inspectionSummary: JSON.stringify(summarise(inspection, results, context)), treeKnown: tree !== null };
}
