import { EVERY_PART, inspect } from '@/lib/audit/collect/inspect';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Inspection } from '@/lib/audit/model/inspection';
import type { AuditSubject, Snapshot } from '@/lib/audit/model/snapshot';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { db } from '@/lib/platform/db';
import type { OutsideSource } from '@/lib/platform/outside-sources';
import type { InstallationSettings } from '@/lib/settings/schemas';
import { advisoryDir, sourcesInUse } from './sources';
import { readVendorSbom } from './vendor-sbom';

export interface Inspected {
  inspection: Inspection;
  snapshotDigest: string | null;
  off: OutsideSource[];
}

/** A revision's inspection for one run. It writes nothing. */
export async function inspectRevision(
  revision: { snapshotId: string | null; vendorSbomId: string | null },
  subject: AuditSubject,
  listed: Snapshot | null,
  settings: InstallationSettings,
  options: CollectOptions,
): Promise<Inspected> {
  // A server that does not start today still has the package that it had, and new advisories still concern it.
  const usable = listed?.listing.complete || !revision.snapshotId;
  const snapshot = usable ? listed : await readSnapshot(db(), revision.snapshotId as string);
  const sources = sourcesInUse(settings);
  const vendorSbom = await readVendorSbom(db(), revision);
  const inspecting = { ...options, sources, advisoryDir: advisoryDir(), vendorSbom };
  const inspection = await inspect(subject, snapshot, EVERY_PART, inspecting);
  return { inspection, snapshotDigest: snapshot?.digest ?? null, off: sources.off };
}
