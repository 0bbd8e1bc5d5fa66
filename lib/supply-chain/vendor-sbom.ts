import { authorize } from '@/lib/access/authorize';
import { readSbom, sbomText } from '@/lib/audit/sbom/read-sbom';
import { openEvidence, storeForReview } from '@/lib/evidence/store-evidence';
import { isHosted } from '@/lib/inventory/kinds';
import { lockServer, requireActive, revisionOf } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import type { UploadedFile } from '@/lib/inventory/schemas';
import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork } from '@/lib/trail/work';

export async function readVendorSbom(tx: Tx, revision: { vendorSbomId: string | null }): Promise<string | undefined> {
  const evidence = revision.vendorSbomId && (await tx.evidence.findUnique({ where: { id: revision.vendorSbomId } }));
  return evidence && !evidence.removedAt ? sbomText(openEvidence(evidence)) : undefined;
}

/** Keeps the SBOM as evidence, and has each audit compare the tree with it. Null ends the comparison. */
export async function setVendorSbom(target: Target, file: UploadedFile | null): Promise<void> {
  await doWork(target.actor, async (work) => {
    const server = await lockServer(work.tx, target.id);
    authorize(target.actor, 'evidence:add', server);
    requireActive(server);
    const { id, number, kind, snapshot, vendorSbomId: before } = revisionOf(server, target.revision);
    let vendorSbomId: string | null = null;
    if (file) {
      const bytes = Buffer.from(file.base64, 'base64');
      readSbom(bytes);
      if (isHosted(kind) || kind === 'catalogue') {
        throw new AppError('conflict', `${server.name} has no dependency tree to compare. Add the SBOM as evidence.`);
      }
      const title = `Vendor’s SBOM for revision ${number}`;
      const description = { serverId: server.id, kind: 'upload', rows: [], title, filename: file.name };
      const evidence = await storeForReview(work, snapshot, description, bytes);
      vendorSbomId = evidence.id;
    } else if (before) work.record('vendor-sbom.removed', server.id, { revision: number });
    else return;
    await work.tx.revision.update({ where: { id }, data: { vendorSbomId }, select: { id: true } });
    await auditAfresh(work, id);
  });
}
