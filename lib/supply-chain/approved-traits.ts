import { traitsOf, type Inspection, type Traits } from '@/lib/audit/model/inspection';
import type { LoadedRevision, LoadedServer } from '@/lib/inventory/load-server';
import type { Tx } from '@/lib/platform/db';
import type { Work } from '@/lib/trail/work';
import { inspectionKey, readInspection, readTraits, storeTraits } from './stored';

/** The approved traits with the parts that they lacked, or undefined when the inspection adds none. */
export function completedTraits(approved: Traits | undefined, inspection: Inspection): Traits | undefined {
  const all = { ...traitsOf(inspection), ...approved };
  return Object.keys(all).length > Object.keys(approved ?? {}).length ? all : undefined;
}

/** For a new approval. What was known of the same snapshot stays known, though its source is down today. */
export async function traitsToApprove(tx: Tx, server: LoadedServer, revision: LoadedRevision): Promise<string | null> {
  const digest = revision.snapshot?.digest;
  const seen = traitsOf((await readInspection(tx, inspectionKey(revision.id, digest)))?.facts ?? {});
  const known = server.approval?.snapshot.digest === digest ? await readTraits(tx, server.approval) : undefined;
  const release = seen.release && { release: { ...known?.release, ...seen.release } };
  return storeTraits(tx, { ...known, ...seen, ...release });
}

/** An approval that was given before a part could be inspected takes it from the first inspection of its snapshot. */
export async function completeTraits(work: Work, server: LoadedServer, traits: Traits): Promise<void> {
  const { approval } = server;
  if (!approval) return;
  const traitsDigest = await storeTraits(work.tx, { ...traits, ...(await readTraits(work.tx, approval)) });
  if (traitsDigest === approval.traitsDigest) return;
  await work.tx.approval.update({ where: { id: approval.id }, data: { traitsDigest } });
  work.record('approval.traits-recorded', server.id, { approvalId: approval.id, parts: Object.keys(traits) });
}
