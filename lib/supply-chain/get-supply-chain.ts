import { isObserved } from '@/lib/audit/model/unobserved';
import { loadServer, revisionOf } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { isoOrNull } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import type { SupplyChain } from './schemas';
import { inspectionKey, readInspection, readTraits } from './stored';
import { inspectionSummaryOf } from './summary';

async function lastInspection(target: Target) {
  const server = await loadServer(db(), target.id);
  const revision = revisionOf(server, target.revision);
  const summary = inspectionSummaryOf(revision);
  const stored = summary && (await readInspection(db(), inspectionKey(revision.id, summary.snapshotDigest)));
  return { server, revision, summary, stored };
}

export async function getSupplyChain(target: Target): Promise<SupplyChain> {
  const { server, revision, summary, stored } = await lastInspection(target);
  const select = { filename: true, addedByName: true, createdAt: true };
  const id = revision.vendorSbomId;
  const sbom = id === null ? null : await db().evidence.findUnique({ where: { id }, select });
  return {
    summary,
    current: summary?.snapshotDigest === (revision.snapshot?.digest ?? null),
    facts: stored?.facts ?? {},
    changedAt: isoOrNull(stored?.changedAt),
    approved: (await readTraits(db(), server.approval)) ?? null,
    vendorSbom: sbom && { ...sbom, createdAt: sbom.createdAt.toISOString() },
  };
}

export async function exportSbom(target: Target): Promise<{ filename: string; bytes: Uint8Array }> {
  const { server, stored } = await lastInspection(target);
  const tree = stored?.facts.dependencies;
  if (!isObserved(tree)) {
    throw new AppError(
      'conflict',
      `No audit has read a dependency tree of ${server.name}. Its Supply chain tab says why.`,
    );
  }
  const { toCycloneDx } = await import('@/lib/audit/sbom/cyclonedx');
  return { filename: `${server.name}.cdx.json`, bytes: Buffer.from(toCycloneDx(tree, { name: server.name })) };
}
