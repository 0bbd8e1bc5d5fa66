import type { Inspection, Traits } from '@/lib/audit/model/inspection';
import type { Tx } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import { pack, unpack } from '@/lib/platform/packed';

export interface InspectionKey {
  revisionId: string;
  snapshotDigest: string;
}

export function inspectionKey(revisionId: string, snapshotDigest: string | null | undefined): InspectionKey {
  return { revisionId, snapshotDigest: snapshotDigest ?? '' };
}

export async function readInspection(
  tx: Tx,
  key: InspectionKey,
): Promise<{ facts: Inspection; digest: string; changedAt: Date } | null> {
  const row = await tx.inspection.findUnique({ where: { revisionId_snapshotDigest: key } });
  return row && { facts: unpack<Inspection>(row.body), digest: row.digest, changedAt: row.changedAt };
}

export async function readTraits(
  tx: Tx,
  approval: { traitsDigest: string | null } | null,
): Promise<Traits | undefined> {
  if (!approval?.traitsDigest) return undefined;
  return unpack((await tx.traits.findUniqueOrThrow({ where: { digest: approval.traitsDigest } })).body);
}

/** Their digest, or null when there is nothing to remember. */
export async function storeTraits(tx: Tx, traits: Traits): Promise<string | null> {
  if (Object.keys(traits).length === 0) return null;
  const digest = digestOf(traits);
  await tx.traits.createMany({ data: [{ digest, body: pack(traits) }], skipDuplicates: true });
  return digest;
}
