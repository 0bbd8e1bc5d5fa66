import { isBehaviour, type Footprint } from '@/lib/audit/model/behaviour';
import { storeEvidence } from '@/lib/evidence/store-evidence';
import type { LoadedRevision, LoadedServer } from '@/lib/inventory/load-server';
import { after, DAY, now } from '@/lib/platform/clock';
import type { Revision } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { pack } from '@/lib/platform/packed';
import type { Work } from '@/lib/trail/work';
import { summaryOf } from './summary';
import type { Test } from './test-revision';

export interface RecordedTest {
  /** For the revision's row. */
  columns: Partial<Pick<Revision, 'behaviourSummary' | 'behaviourProblem'>>;
  changed: boolean;
}

/** Whether there was nothing to test, as the revision's row says already. */
export function testStands(revision: Required<RecordedTest['columns']>, { observed }: Test): boolean {
  const untestable = !isBehaviour(observed) && 'notApplicable' in observed ? storable(observed.notApplicable) : null;
  return untestable !== null && revision.behaviourSummary === null && revision.behaviourProblem === untestable;
}

/** Stores a new behaviour, and keeps it as evidence if it differs from the last. A failed test erases nothing. */
export async function recordTest(
  work: Work,
  revision: LoadedRevision,
  runId: string,
  { observed, summary, key }: Test,
): Promise<RecordedTest> {
  const revisionId = revision.id;
  if (!isBehaviour(observed)) {
    if ('skipped' in observed) return { columns: { behaviourProblem: storable(observed.skipped) }, changed: false };
    const changed = revision.behaviourSummary !== null;
    if (changed) await work.tx.behaviour.deleteMany({ where: { revisionId } });
    return { columns: { behaviourSummary: null, behaviourProblem: storable(observed.notApplicable) }, changed };
  }

  const earlier = summaryOf(revision);
  // An overlapping run has stored a newer one than this run reused.
  if (!key && earlier?.observedAt !== summary?.observedAt) return { columns: {}, changed: false };
  const changed = earlier?.digest !== summary?.digest;
  if (key) {
    const data = { key, reuseUntil: after(now(), DAY), body: pack(observed) };
    const select = { revisionId: true };
    await work.tx.behaviour.upsert({ where: { revisionId }, create: { revisionId, ...data }, update: data, select });
  }
  if (changed) {
    const description = {
      ...{ serverId: revision.serverId, kind: 'run', status: 'accepted', snapshotDigest: summary?.snapshotDigest },
      title: `Behaviour of revision ${revision.number}`,
      filename: `behaviour-${runId}.json`,
    };
    await storeEvidence(work, description, Buffer.from(JSON.stringify(observed)));
  }
  return { columns: { behaviourSummary: JSON.stringify(summary), behaviourProblem: null }, changed };
}

/** An approval that was given before any test takes its footprint from the first test of the approved snapshot. */
export async function completeApproval(work: Work, server: LoadedServer, footprint: Footprint): Promise<void> {
  const { approval } = server;
  if (approval?.footprint !== null) return;
  await work.tx.approval.update({ where: { id: approval.id }, data: { footprint: JSON.stringify(footprint) } });
  work.record('approval.footprint-recorded', server.id, {
    approvalId: approval.id,
    destinations: footprint.destinations.map(storable),
    programs: footprint.programs.map(storable),
  });
}
