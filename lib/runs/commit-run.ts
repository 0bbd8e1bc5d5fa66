import { followLiveChange } from '@/lib/approvals/follow-live-change';
import type { Footprint } from '@/lib/audit/model/behaviour';
import type { Traits } from '@/lib/audit/model/inspection';
import { isUnfinished, type RuleResult } from '@/lib/audit/model/rule';
import type { Collection, Snapshot } from '@/lib/audit/model/snapshot';
import { completeApproval, recordTest } from '@/lib/behaviour/record-test';
import type { Test } from '@/lib/behaviour/test-revision';
import type { Probed } from '@/lib/connections/probe-revision';
import { recordAccess } from '@/lib/connections/record-access';
import { keepRunOutput } from '@/lib/evidence/keep-run-output';
import { fileTools } from '@/lib/exfiltration/file-tools';
import { lockServer, revisionsOf } from '@/lib/inventory/load-server';
import { MAX_SNAPSHOTS_A_DAY, storeSnapshot } from '@/lib/inventory/snapshots';
import { isAudited } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Revision, Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { completeTraits } from '@/lib/supply-chain/approved-traits';
import type { Inspected } from '@/lib/supply-chain/inspect-revision';
import type { JudgedResult } from '@/lib/supply-chain/judge-inspection';
import { recordInspection } from '@/lib/supply-chain/record-inspection';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { heldBy, type Claim } from './claim-run';
import { countFindingsOf } from './finding-totals';
import type { RevisionToAudit } from './load-revision';
import { queueRun } from './queue-run';
import { recordResults, reusedReplaced, type ResultAsRead } from './record-results';
import type { Check } from './schemas';

export interface Observation extends Collection {
  results: JudgedResult[];
  test?: Test;
  inspected?: Inspected;
  probed?: Probed;
  /** What the approved snapshot is made of, where its approval did not know all of that yet. */
  firstTraits?: Traits;
  /** What the approved snapshot reaches for, where its approval did not know yet. */
  firstFootprint?: Footprint;
  /** It kept the audit waiting, so its next run goes on a slow queue. */
  slow?: boolean;
}

const TOO_MANY_SNAPSHOTS = `The server has changed more than ${MAX_SNAPSHOTS_A_DAY} times in a day, so this version was checked but not stored. Ask its publisher for a stable tool list.`;

export async function supersede(tx: Tx, claim: Claim): Promise<void> {
  await tx.run.updateMany({ where: heldBy(claim), data: { status: 'superseded', step: null, finishedAt: now() } });
}

/** The run's problem is left out of its checks, so that runs which failed in different words share one set. */
async function storeResultSet(tx: Tx, { results, failure }: Observation): Promise<string> {
  const checks = results.map(({ rule, suite, outcome, reason }): Check => ({
    ...{ rule, suite, outcome },
    reason: reason === null || (outcome === 'skipped' && failure) ? null : storable(reason),
  }));
  const digest = digestOf(checks);
  await tx.$executeRaw`
    INSERT INTO "ResultSet" (digest, checks) VALUES (${digest}, ${JSON.stringify(checks)}::jsonb) ON CONFLICT DO NOTHING`;
  return digest;
}

type Learned = 'snapshotId' | 'pinnedSnapshotId' | 'savedCatalogueBinding';

/** What the revision learns from a snapshot. Its first artifact becomes its pin. */
export function learnFrom(
  revision: Pick<Revision, Learned>,
  snapshot: Snapshot,
  snapshotId: string,
): Partial<Pick<Revision, Learned>> {
  const { artifact, listing } = snapshot;
  return {
    // A list that was cut short proves no removal, so it never replaces one that was seen.
    snapshotId: listing.complete ? snapshotId : (revision.snapshotId ?? snapshotId),
    pinnedSnapshotId: revision.pinnedSnapshotId ?? (artifact?.lockfile || artifact?.type === 'git' ? snapshotId : null),
    savedCatalogueBinding: revision.savedCatalogueBinding ?? (listing.origin === 'saved' ? artifact?.hash : null),
  };
}

/** A new version of the suite may classify or spell the same tools otherwise. */
function classifiedAnew(results: RuleResult[], asRead: ResultAsRead[]): boolean {
  return results.some(
    ({ rule, suite, ruleVersion }) =>
      suite === 'exfiltration' && asRead.find((earlier) => earlier.rule === rule)?.ruleVersion !== ruleVersion,
  );
}

/** Records an attempt's outcome, unless a later attempt or a change to the revision has overtaken it. */
export async function commitRun(claim: Claim, asRead: RevisionToAudit, observation: Observation): Promise<void> {
  const { snapshot, failure, results, test, firstFootprint, inspected, firstTraits, probed } = observation;
  await doWork(GATEHOUSE, async (work) => {
    const { tx } = work;
    const server = await lockServer(tx, asRead.serverId);
    const held = await tx.run.updateMany({ where: heldBy(claim), data: { step: null } });
    if (held.count === 0) return;
    const revision = revisionsOf(server).find(({ id }) => id === asRead.id);
    if (
      !revision ||
      !isAudited(server.stage) ||
      revision.epoch !== asRead.epoch ||
      revision.committedFence > claim.fence
    ) {
      return supersede(tx, claim);
    }
    const overlapped = revision.committedFence !== asRead.committedFence;
    if (overlapped && (await reusedReplaced(tx, revision.id, results, asRead.results))) {
      await queueRun(work, revision, 'change');
      return supersede(tx, claim);
    }

    const snapshotId = snapshot && (await storeSnapshot(tx, server.id, snapshot));
    const findingsChanged = await recordResults(work, server, revision.id, observation, asRead.results);
    const tested = test && (await recordTest(work, revision, claim.id, test));
    if (firstFootprint) await completeApproval(work, server, firstFootprint);
    const unstored = snapshot && !snapshotId;
    const inspectedColumns = inspected && !unstored ? await recordInspection(tx, revision, inspected, results) : {};
    if (firstTraits) await completeTraits(work, server, firstTraits);
    const unfinished = results.find(isUnfinished);
    const cause = failure?.message ?? probed?.problem ?? (unstored ? TOO_MANY_SNAPSHOTS : unfinished?.reason);
    const problem = cause || unfinished ? storable(cause ?? 'A rule could not finish.') : null;
    const status = problem ? 'incomplete' : 'complete';
    const resultSetDigest = await storeResultSet(tx, observation);
    const snapshotDigest = snapshot?.digest ?? null;
    const accessSummary = probed && (await recordAccess(work, revision, { runId: claim.id, snapshotDigest }, probed));
    const at = now();

    const updated = await tx.revision.update({
      where: { id: revision.id },
      data: {
        ...(snapshot && snapshotId ? learnFrom(revision, snapshot, snapshotId) : {}),
        ...tested?.columns,
        ...inspectedColumns,
        accessSummary,
        committedFence: claim.fence,
        resultSetDigest,
        lastRunAt: at,
        lastRunProblem: problem,
        lastCompleteAt: problem ? undefined : at,
        slow: observation.slow ?? false,
      },
      select: { snapshotId: true },
    });
    const problemCode = failure?.code ?? (probed?.problem ? 'identity-lapsed' : undefined);
    await tx.run.update({
      where: { id: claim.id },
      data: { status, problem, problemCode, snapshotDigest, resultSetDigest, finishedAt: at },
      select: { id: true },
    });

    const snapshotChanged = updated.snapshotId !== revision.snapshotId;
    const changed = snapshotChanged || tested?.changed;
    const isLive = revision.id === server.live.id;
    const unjudged = results.flatMap(({ rule, outcome }) => (outcome === 'skipped' || outcome === 'error' ? rule : []));
    if (isLive) await countFindingsOf(tx, revision.id, unjudged);
    // A server with no approval has nothing filed, and nothing to differ from.
    const isApproved = isLive && server.approval !== null;
    if (isApproved && (changed || classifiedAnew(results, asRead.results))) await fileTools(tx, server.id);
    if (!changed && !findingsChanged && resultSetDigest === revision.resultSetDigest) return;
    work.record('audit.changed', server.id, { revision: revision.number, status, snapshotDigest, problem });
    await keepRunOutput(work, revision, { runId: claim.id, snapshotDigest, problem });
    if (changed && isApproved) await followLiveChange(work, server.id);
  });
}
