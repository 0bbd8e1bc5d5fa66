import type { Snapshot } from '@/lib/audit/model/snapshot';
import { testStands } from '@/lib/behaviour/record-test';
import { accessStands } from '@/lib/connections/record-access';
import { contentDigestOf } from '@/lib/inventory/snapshots';
import { AUDITED_STAGES } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { db, PREPARED, Prisma } from '@/lib/platform/db';
import { inspectionStands } from '@/lib/supply-chain/record-inspection';
import type { Claim } from './claim-run';
import { learnFrom, type Observation } from './commit-run';
import { addToTotals } from './finding-totals';
import type { RevisionToAudit } from './load-revision';
import { standsIn } from './record-results';

function snapshotStands(revision: RevisionToAudit, snapshot: Snapshot): boolean {
  if (!revision.snapshotId || contentDigestOf(snapshot) !== revision.contentDigest) return false;
  const { pinnedSnapshotId, savedCatalogueBinding = null } = learnFrom(revision, snapshot, revision.snapshotId);
  return pinnedSnapshotId === revision.pinnedSnapshotId && savedCatalogueBinding === revision.savedCatalogueBinding;
}

function saysNothingNew(revision: RevisionToAudit, snapshot: Snapshot, observation: Observation): boolean {
  const { failure, results, test, inspected, probed, firstFootprint, firstTraits } = observation;
  if (failure || revision.lastRunProblem || firstFootprint || firstTraits || !test || !inspected || !probed)
    return false;
  return (
    results.length === revision.results.length &&
    results.every((result) => standsIn(revision.results, result)) &&
    snapshotStands(revision, snapshot) &&
    testStands(revision, test) &&
    inspectionStands(revision, inspected, results) &&
    accessStands(revision, snapshot.digest, probed)
  );
}

/**
 * What `commitRun` would do for a run that only repeats the last, in one statement. False, with nothing written, for
 * any other run, when the revision has moved on since it was read, and while the server's lock is taken.
 */
export async function commitUnchanged(
  claim: Claim,
  revision: RevisionToAudit,
  observation: Observation,
): Promise<boolean> {
  const { snapshot, slow = false } = observation;
  if (!snapshot || !saysNothingNew(revision, snapshot, observation)) return false;
  const at = now();
  const committed = await db().$executeRaw`${PREPARED}
    WITH s AS (
      SELECT "liveId", "candidateId" FROM "Server"
      WHERE id = ${revision.serverId} AND stage = ANY(${AUDITED_STAGES}::text[]) FOR NO KEY UPDATE SKIP LOCKED
    ), held AS (
      SELECT FROM "Run" WHERE id = ${claim.id} AND fence = ${claim.fence} AND status = 'running' AND EXISTS (SELECT FROM s)
      FOR NO KEY UPDATE
    ), confirmed AS (
      UPDATE "Revision" v SET "committedFence" = ${claim.fence}, "lastRunAt" = ${at}, "lastCompleteAt" = ${at}, slow = ${slow}
      FROM s, held
      WHERE v.id = ${revision.id} AND v.epoch = ${revision.epoch}
        AND v."committedFence" = ${revision.committedFence} AND v."committedFence" < ${claim.fence}
        AND v.id IN (s."liveId", s."candidateId")
      RETURNING v.id, v."resultSetDigest", v.id = s."liveId" AS live
    ), counted AS (${addToTotals(Prisma.sql`(SELECT id FROM confirmed WHERE live)`, [])})
    UPDATE "Run" r
    SET status = 'complete', step = NULL, "snapshotDigest" = ${snapshot.digest},
      "resultSetDigest" = confirmed."resultSetDigest", "finishedAt" = ${at}
    FROM confirmed WHERE r.id = ${claim.id}`;
  return committed > 0;
}
